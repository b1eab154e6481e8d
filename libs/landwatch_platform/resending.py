"""Sends again what the bus has lost, so that no survey stays in processing for ever.

The database lists every message until its handler has committed. So NATS holds nothing that is
not also there, and may lose a consumer, its disk, or everything in a restore.
"""

import asyncio
from collections import defaultdict

from sqlmodel import col, exists, select

from landwatch_contracts.routes import ROUTES
from landwatch_platform import metrics, tracing
from landwatch_platform.logs import log
from landwatch_platform.tables.bus import Outgoing, Unhandled
from landwatch_platform.work import Backends


async def keep_resending(backends: Backends) -> None:
    await asyncio.to_thread(resend_lost, backends)
    await asyncio.sleep(backends.settings.sweep_s)


def resend_lost(backends: Backends) -> None:
    """What was unhandled both before and after the bus counted must be within its count.

    The count does not say which message is missing, so all of that consumer's go again.
    """
    published = ~exists().where(col(Outgoing.id) == Unhandled.id)
    before = defaultdict(list)
    with backends.work() as work:
        for row in work.session.exec(select(Unhandled.consumer, Unhandled.id).where(published)):
            before[row[0]].append(row[1])
    routes = [route for route in ROUTES if route.consumer in before]
    for route, info in zip(routes, backends.linked().consumers(routes), strict=True):
        held, ids = (info.num_pending or 0) + (info.num_ack_pending or 0), before[route.consumer]
        if len(ids) > held:
            _resend(backends, route.consumer, set(ids), held)


def _resend(backends: Backends, consumer: str, ids: set[str], held: int) -> None:
    listed = select(Unhandled).where(Unhandled.consumer == consumer)
    listed = listed.order_by(col(Unhandled.created_at)).with_for_update(skip_locked=True)
    with backends.work() as work:
        rows = [row for row in work.session.exec(listed) if row.id in ids]
        if len(rows) <= held:
            return
        for row in rows:
            work.session.delete(row)
            with tracing.span("resend", row.trace):
                work.send(row.subject, row.body, identity=f"after {row.id}")
    metrics.MESSAGES.labels(consumer, "resent").inc(len(rows))
    log.warning("The bus lacks messages for %s. Sent %d again", consumer, len(rows))
