"""The shape of every service on the bus: handlers, and perhaps chores that run beside them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from faststream import AckPolicy, FastStream
from faststream.nats import JStream, NatsBroker, PullSub
from faststream.nats.message import NatsMessage
from nats.aio.msg import Msg

from landwatch_contracts.routes import STREAM, Route, Service
from landwatch_platform import bus, outbox
from landwatch_platform.handling import Handler, Handling
from landwatch_platform.logs import log
from landwatch_platform.work import Backends

Chore = Callable[[], Coroutine[Any, Any, None]]
FETCH_S = 2
"""How long a request for a message stands. One that a restarted NATS forgot costs this long."""
DECLARE_S = 20
"""How soon a consumer that someone deleted is back."""


@dataclass(frozen=True)
class Worker:
    service: Service
    handlers: Sequence[Handler]
    chores: Sequence[Callable[[Backends], Coroutine[Any, Any, None]]] = ()

    def serve(self, backends: Backends) -> None:
        """Runs until SIGTERM or SIGINT, and then finishes the messages in hand."""
        asyncio.run(self.app(backends).run())

    def app(self, backends: Backends) -> FastStream:
        broker = bus.make_broker(backends.settings)
        for handler in self.handlers:
            for _ in range(handler.lanes):
                _subscribe(broker, backends, Route(handler.message, self.service), handler)

        @asynccontextmanager
        async def lifespan() -> AsyncIterator[None]:
            threads = sum(handler.lanes for handler in self.handlers) + 8
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(threads))
            chores = [partial(chore, backends) for chore in self.chores]
            async with on_the_bus(broker, backends, chores):
                yield

        return FastStream(broker, lifespan=lifespan, logger=None)


@asynccontextmanager
async def on_the_bus(
    broker: NatsBroker, backends: Backends, chores: Sequence[Chore] = ()
) -> AsyncIterator[None]:
    """Connects, and meanwhile keeps the consumers declared, the outbox empty and chores running."""
    jetstream = (await broker.connect()).jetstream()
    await bus.declare(jetstream, backends.settings)

    async def keep_declared() -> None:
        await asyncio.sleep(DECLARE_S)
        await bus.declare(jetstream, backends.settings)

    everything: list[Chore] = [partial(outbox.relay, backends, jetstream), keep_declared, *chores]
    tasks = [asyncio.create_task(_for_ever(chore)) for chore in everything]
    log.info("Ready")
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()


async def _for_ever(chore: Chore) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.warning("A chore failed, and will be tried again: %r", error)
            await asyncio.sleep(1)


def _subscribe(broker: NatsBroker, backends: Backends, route: Route, handler: Handler) -> None:
    async def undecoded(message: NatsMessage) -> Any:
        return message.raw_message  # So that a malformed body becomes a dead letter too.

    @broker.subscriber(
        route.message.subject(),
        stream=JStream(STREAM, declare=False),
        durable=route.consumer,
        pull_sub=PullSub(batch_size=1, timeout=FETCH_S),
        ack_policy=AckPolicy.MANUAL,
        decoder=undecoded,
        no_reply=True,
    )
    async def receive(raw: Msg) -> None:
        try:
            await Handling(backends, route, handler, raw).run()
        except Exception:
            log.exception("The message could not be settled, and will be delivered again")
