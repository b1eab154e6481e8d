"""Where alerts go. Only an admin sets it, and nobody is shown a URL's credentials again."""

import base64
import secrets

import shapely
from fastapi import APIRouter
from shapely.geometry import shape
from sqlmodel import col, func, select

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import content_id
from landwatch_contracts.subscriptions import (
    Channel,
    DeliveryInfo,
    Ending,
    NewSubscription,
    SubscriptionInfo,
)
from landwatch_platform import receivers
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Alert
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Work
from landwatch_portal.access import Admin, Caller
from landwatch_portal.dependencies import Committed, Limit, Offset

router = APIRouter(prefix="/api/subscriptions", tags=["subscriptions"])
STANDING = select(Subscription).where(col(Subscription.ended_at).is_(None))
NEWEST_FIRST = col(Delivery.created_at).desc()


@router.post("")
def subscribe(caller: Admin, wanted: NewSubscription, work: Committed) -> SubscriptionInfo:
    """Subscribing a URL to the same site and area again changes its filters, and no more."""
    caller.require(wanted.site)
    fields = wanted.model_dump(mode="json")
    fields["url"] = _usable_url(work, wanted.url)
    if wanted.area and not (area := shape(fields["area"])).is_valid:
        raise InputError(f"The area is not a valid polygon: {shapely.is_valid_reason(area)}.")
    work.lock("subscriptions")
    same = STANDING.where(Subscription.url == fields["url"], Subscription.site == wanted.site)
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    row = next((row for row in work.session.exec(same) if row.area == fields["area"]), None)
    row = row or Subscription(id=content_id(secret), secret=secret, author=caller.name, **fields)
    work.session.add(row.sqlmodel_update(fields | {"name": wanted.name or row.name}))
    info = _describe(work, row)
    info.secret = row.secret if info.channel is Channel.WEBHOOK else None
    return info


@router.get("")
def list_subscriptions(caller: Admin, work: Committed) -> list[SubscriptionInfo]:
    rows = work.session.exec(STANDING.order_by(col(Subscription.created_at))).all()
    return [_describe(work, row) for row in rows if caller.reaches(row.site)]


@router.post("/endings")
def unsubscribe_url(caller: Admin, ending: Ending, work: Committed) -> list[SubscriptionInfo]:
    """Ends the subscriptions of a URL, and lists them."""
    same = STANDING.where(Subscription.url == receivers.normal_url(ending.url))
    rows = [row for row in work.session.exec(same) if ending.site in (None, row.site)]
    return [_end(work, row) for row in rows if caller.reaches(row.site)]


@router.delete("/{subscription}", status_code=204)
def unsubscribe(caller: Admin, subscription: str, work: Committed) -> None:
    _end(work, _find(work, caller, subscription))


@router.post("/{subscription}/test", status_code=204)
def send_test(caller: Admin, subscription: str, work: Committed) -> None:
    """Its outcome appears among the deliveries. A webhook gets an empty FeatureCollection."""
    _find(work, caller, subscription).tested_at = now()


@router.get("/{subscription}/deliveries")
def list_deliveries(
    caller: Admin, subscription: str, work: Committed, limit: Limit = 100, offset: Offset = 0
) -> list[DeliveryInfo]:
    """Newest first."""
    sent = select(Delivery, Alert.site).outerjoin(Alert)
    sent = sent.where(Delivery.subscription == _find(work, caller, subscription).id)
    page = work.session.exec(sent.order_by(NEWEST_FIRST).limit(limit).offset(offset))
    return [DeliveryInfo(**row.model_dump(), site=site) for row, site in page]


def _usable_url(work: Work, given: str) -> str:
    url = receivers.normal_url(given)
    channel = receivers.channel_of(url)
    if channel is Channel.APPRISE:
        receivers.apprise_of(url)
    elif channel is Channel.EMAIL:
        receivers.address_of(url)
        if not (work.settings.smtp_url or work.settings.smtp_from):
            raise InputError(
                "Landwatch has no mail server. Set LANDWATCH_SMTP_URL and LANDWATCH_SMTP_FROM, "
                "and start it again."
            )
    return url


def _end(work: Work, row: Subscription) -> SubscriptionInfo:
    """Its log stays, and its credentials do not."""
    info = _describe(work, row)
    row.ended_at, row.url, row.secret = row.ended_at or now(), info.receiver, ""
    return info


def _describe(work: Work, row: Subscription) -> SubscriptionInfo:
    own = Delivery.subscription == row.id
    tried = select(Delivery.log).where(own, Delivery.tries > 0).order_by(NEWEST_FIRST).limit(1)
    log = work.session.exec(tried).first()
    return SubscriptionInfo(
        **row.model_dump(exclude={"url", "secret"}),
        channel=receivers.channel_of(row.url),
        receiver=receivers.shown_url(row.url),
        pending=work.session.exec(
            select(func.count()).where(own, Delivery.state == "pending")
        ).one(),
        last_outcome=log[-1]["outcome"] if log else None,
    )


def _find(work: Work, caller: Caller, subscription: str) -> Subscription:
    row = work.session.get(Subscription, subscription)
    if row is None or not caller.reaches(row.site):
        raise NotFoundError("There is no such subscription. See `landwatch subscribe --list`.")
    return row
