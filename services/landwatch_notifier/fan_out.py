"""Decides who hears of which findings: one digest an alert for each subscriber."""

from typing import Any

from sqlmodel import col, func, or_, select

from landwatch_contracts.enums import Status
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import FindingsRaised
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
    for subscription in work.session.exec(subscriptions).all():
        findings = [feature["properties"] for feature in alert.features]
        withdrawn = [finding for finding in findings if finding["status"] == Status.WITHDRAWN]
        told = _told(work, subscription, [finding["id"] for finding in withdrawn])
        ids = [f["id"] for f in findings if f["id"] in told or _is_wanted(subscription, f)]
        if ids:
            delivery = Delivery(
                id=f"msg_{content_id(alert.id, subscription.id)}",
                alert=alert.id,
                subscription=subscription.id,
                findings=ids,
                log=[],
                created_at=alert.created_at,
            )
            work.insert_once(delivery)


def _is_wanted(subscription: Subscription, finding: dict[str, Any]) -> bool:
    kind_fits = subscription.kinds is None or finding["kind"] in subscription.kinds
    return kind_fits and finding["verdict"] in subscription.verdicts


def _told(work: Work, subscription: Subscription, ids: list[str]) -> set[str]:
    """Whoever heard of a finding hears that it is withdrawn, whatever its verdict is by then."""
    if not ids:
        return set()
    sent = select(func.unnest(Delivery.findings)).where(Delivery.subscription == subscription.id)
    return set(ids) & set(work.session.exec(sent))
