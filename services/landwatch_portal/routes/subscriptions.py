"""Where alerts go. Only an admin sets it."""

import base64
import secrets

from fastapi import APIRouter
from sqlmodel import col, select

from landwatch_contracts.ids import content_id
from landwatch_contracts.resources import DeliveryInfo, NewSubscription, SubscriptionInfo
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Work
from landwatch_portal.access import Admin, Caller
from landwatch_portal.dependencies import Committed, Limit, Offset

router = APIRouter(prefix="/api/subscriptions", tags=["subscriptions"])
STANDING = select(Subscription).where(col(Subscription.ended_at).is_(None))


@router.post("")
def subscribe(caller: Admin, wanted: NewSubscription, work: Committed) -> SubscriptionInfo:
    """Subscribing a URL to the same site again keeps its secret, and doubles no alert."""
    caller.require(wanted.site)
    work.lock("subscriptions")
    fields = wanted.model_dump(mode="json")
    same = STANDING.where(Subscription.url == fields["url"], Subscription.site == wanted.site)
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    row = work.session.exec(same).first()
    row = row or Subscription(id=content_id(secret), secret=secret, author=caller.name, **fields)
    work.session.add(row.sqlmodel_update(fields))
    return SubscriptionInfo(**row.model_dump())


@router.get("")
def list_subscriptions(caller: Admin, work: Committed) -> list[SubscriptionInfo]:
    rows = work.session.exec(STANDING.order_by(col(Subscription.created_at)))
    reached = (row for row in rows if caller.reaches(row.site))
    return [SubscriptionInfo(**row.model_dump(exclude={"secret"})) for row in reached]


@router.delete("/{subscription}", status_code=204)
def unsubscribe(caller: Admin, subscription: str, work: Committed) -> None:
    _find(work, caller, subscription).ended_at = now()


@router.get("/{subscription}/deliveries")
def list_deliveries(
    caller: Admin, subscription: str, work: Committed, limit: Limit = 100, offset: Offset = 0
) -> list[DeliveryInfo]:
    """Newest first."""
    sent = select(Delivery).where(Delivery.subscription == _find(work, caller, subscription).id)
    page = sent.order_by(col(Delivery.created_at).desc()).limit(limit).offset(offset)
    return [DeliveryInfo(**row.model_dump()) for row in work.session.exec(page)]


def _find(work: Work, caller: Caller, subscription: str) -> Subscription:
    row = work.session.get(Subscription, subscription)
    if row is None or not caller.reaches(row.site):
        raise NotFoundError(f"There is no subscription {subscription}.")
    return row
