"""Carries committed messages from the database to the bus."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from nats.js import JetStreamContext
from sqlalchemy import delete
from sqlmodel import col, select

from landwatch_platform import tracing
from landwatch_platform.logs import log
from landwatch_platform.tables.bus import Outgoing
from landwatch_platform.work import Backends

BATCH = 500
PATROL_S = 2
"""How soon any process picks up the messages of one that died just after its commit."""


async def relay(backends: Backends, jetstream: JetStreamContext) -> None:
    """Runs until it is cancelled. A row is deleted only once the stream has stored its message."""
    loop, called = asyncio.get_running_loop(), asyncio.Event()
    backends.on_publish = lambda: loop.call_soon_threadsafe(called.set)

    async def publish(rows: Sequence[Outgoing]) -> None:
        for row in rows:
            headers = {"Nats-Msg-Id": row.id, "content-type": "application/json"}
            headers |= {tracing.HEADER: row.trace} if row.trace else {}
            await jetstream.publish(row.subject, row.body.encode(), timeout=3, headers=headers)

    def flush() -> int:
        with backends.work() as work:
            waiting = select(Outgoing).order_by(col(Outgoing.number)).limit(BATCH)
            rows = work.session.exec(waiting.with_for_update(skip_locked=True)).all()
            if rows:
                asyncio.run_coroutine_threadsafe(publish(rows), loop).result(timeout=60)
                sent = col(Outgoing.number).in_([row.number for row in rows])
                work.session.execute(delete(Outgoing).where(sent))
            return len(rows)

    while True:
        called.clear()
        try:
            if await asyncio.to_thread(flush) == BATCH:
                continue
        except Exception as error:
            log.warning("Messages wait in the outbox: %r", error)
        with suppress(TimeoutError):
            await asyncio.wait_for(called.wait(), PATROL_S)
