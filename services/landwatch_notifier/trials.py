"""Queues the test messages that admins ask for."""

import asyncio
import datetime

from sqlmodel import col, select

from landwatch_contracts.ids import content_id
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Backends

POLL_S = 1
STALE = datetime.timedelta(minutes=5)


async def queue_trials(backends: Backends) -> None:
    while True:
        await asyncio.to_thread(_queue, backends)
        await asyncio.sleep(POLL_S)


def _queue(backends: Backends) -> None:
    asked = select(Subscription.id, Subscription.tested_at)
    with backends.work() as work:
        for each, at in work.session.exec(asked.where(col(Subscription.tested_at) > now() - STALE)):
            work.insert_once(
                Delivery(id=f"msg_{content_id(each, at)}", subscription=each, findings=[], log=[])
            )
