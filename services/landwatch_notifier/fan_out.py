"""Decides who hears of which findings: one digest an alert for each subscriber."""

import shapely
from shapely.geometry import shape
from sqlmodel import col, func, or_, select

from landwatch_contracts.enums import Status
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import FindingsRaised
from landwatch_notifier.digest import Feature
from landwatch_platform.tables.ledger_audit import Alert
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Work


def queue_deliveries(message: FindingsRaised, work: Work) -> None:
    alert = work.session.get_one(Alert, message.alert)
    subscriptions = select(Subscription).where(
        or_(col(Subscription.site).is_(None), Subscription.site == alert.site),
        col(Subscription.ended_at).is_(None),
    )
    withdrawn = [f["id"] for f in alert.features if f["properties"]["status"] == Status.WITHDRAWN]
    for subscription in work.session.exec(subscriptions).all():
        wanted = _told(work, subscription, withdrawn) | _wanted(subscription, alert.features)
        if ids := [feature["id"] for feature in alert.features if feature["id"] in wanted]:
            delivery = Delivery(
                id=f"msg_{content_id(alert.id, subscription.id)}",
                alert=alert.id,
                subscription=subscription.id,
                findings=ids,
                log=[],
                created_at=alert.created_at,
            )
            work.insert_once(delivery)


def _wanted(subscription: Subscription, features: list[Feature]) -> set[str]:
    area = shape(subscription.area) if subscription.area else None
    shapely.prepare(area)
    return {
        feature["id"]
        for feature in features
        if feature["properties"]["verdict"] in subscription.verdicts
        and (subscription.kinds is None or feature["properties"]["kind"] in subscription.kinds)
        and (area is None or area.intersects(shape(feature["geometry"])))
    }


def _told(work: Work, subscription: Subscription, ids: list[str]) -> set[str]:
    """Whoever heard of a finding hears that it is withdrawn, whatever its verdict is by then."""
    if not ids:
        return set()
    sent = select(func.unnest(Delivery.findings)).where(Delivery.subscription == subscription.id)
    return set(ids) & set(work.session.exec(sent))
