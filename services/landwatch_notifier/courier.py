"""Sends the deliveries that are due: one at a time to each receiver, all receivers at once."""

import asyncio
import datetime
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import httpx
from sqlalchemy.orm import aliased
from sqlmodel import col, exists, select

from landwatch_notifier import webhook
from landwatch_platform.logs import log
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Alert
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Backends

POLL_S = 0.25
LONGEST_PAUSE_S = 600
LOGGED_TRIES = 20


@dataclass(frozen=True)
class Parcel:
    id: str
    subscription: Subscription
    features: list[dict[str, Any]]


async def deliver_due(backends: Backends) -> None:
    sending: dict[str, asyncio.Task[None]] = {}
    async with webhook.make_client() as client:
        while True:
            sending = {key: task for key, task in sending.items() if not task.done()}
            if parcel := await asyncio.to_thread(_claim, backends, list(sending)):
                task = asyncio.create_task(_send(backends, client, parcel))
                sending[parcel.subscription.id] = task
            else:
                await asyncio.sleep(POLL_S)


def _claim(backends: Backends, busy: Collection[str]) -> Parcel | None:
    """Puts off its due time, so that another process takes it only if this one dies."""
    earlier = aliased(Delivery)
    overtakes = exists().where(  # A withdrawal must not arrive before the alert that it undoes.
        col(earlier.subscription) == Delivery.subscription,
        col(earlier.state) == "pending",
        col(earlier.created_at) < Delivery.created_at,
        col(earlier.findings).op("&&")(Delivery.findings),
    )
    due = (
        select(Delivery, Subscription)
        .join(Subscription)
        .where(Delivery.state == "pending", Delivery.due_at <= now(), ~overtakes)
        .where(col(Subscription.ended_at).is_(None), col(Subscription.id).not_in(busy))
        .order_by(col(Delivery.due_at))
        .limit(1)
        .with_for_update(skip_locked=True, of=Delivery)
    )
    with backends.work() as work:
        if (found := work.session.exec(due).first()) is None:
            return None
        delivery, subscription = found
        delivery.due_at = now() + datetime.timedelta(seconds=work.settings.webhook_timeout_s + 5)
        wanted, alert = set(delivery.findings), work.session.get_one(Alert, delivery.alert)
        return Parcel(delivery.id, subscription, [f for f in alert.features if f["id"] in wanted])


async def _send(backends: Backends, client: httpx.AsyncClient, parcel: Parcel) -> None:
    timeout_s = backends.settings.webhook_timeout_s
    arrived, outcome = await webhook.post(
        client, parcel.subscription, parcel.id, parcel.features, timeout_s
    )
    log.info("Delivery %s to subscription %s: %s", parcel.id, parcel.subscription.id, outcome)
    await asyncio.to_thread(_record, backends, parcel.id, arrived, outcome)


def _record(backends: Backends, delivery_id: str, arrived: bool, outcome: str) -> None:
    with backends.work() as work:
        delivery = work.session.get_one(Delivery, delivery_id, with_for_update=True)
        pause_s = min(work.settings.retry_s * 2 ** min(delivery.tries, 20), LONGEST_PAUSE_S)
        delivery.tries += 1
        delivery.due_at = now() + datetime.timedelta(seconds=pause_s)
        entry = {"at": now().isoformat(), "outcome": outcome}
        delivery.log = [*delivery.log, entry][-LOGGED_TRIES:]
        patience = datetime.timedelta(hours=work.settings.webhook_patience_h)
        if arrived:
            delivery.state = "delivered"
        elif delivery.state == "pending" and now() - delivery.created_at > patience:
            delivery.state = "abandoned"
