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
from landwatch_platform import bus, metrics, outbox
from landwatch_platform.gate import Gate
from landwatch_platform.handling import Handler, Handling
from landwatch_platform.link import Link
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
        routes, gate = [Route(handler.message, self.service) for handler in self.handlers], Gate()
        for route, handler in zip(routes, self.handlers, strict=True):
            for outcome in metrics.OUTCOMES:  # Prometheus sees a rise only from a zero that it saw.
                metrics.MESSAGES.labels(route.consumer, outcome)
            for _ in range(handler.lanes):
                _subscribe(broker, backends, route, handler, gate)

        @asynccontextmanager
        async def lifespan() -> AsyncIterator[None]:
            threads = sum(handler.lanes for handler in self.handlers) + 8
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(threads))
            chores = [partial(chore, backends) for chore in self.chores]
            async with on_the_bus(broker, backends, chores, routes):
                yield

        return FastStream(broker, lifespan=lifespan, logger=None)


@asynccontextmanager
async def on_the_bus(
    broker: NatsBroker,
    backends: Backends,
    chores: Sequence[Chore] = (),
    routes: Sequence[Route] = (),
) -> AsyncIterator[None]:
    """Connects, and meanwhile keeps the consumers declared, the outbox empty and chores running."""
    client = await broker.connect()
    await bus.declare(jetstream := client.jetstream(), backends.settings)
    backends.link = Link(client, routes)

    async def keep_declared() -> None:
        await asyncio.sleep(min(DECLARE_S, backends.settings.sweep_s))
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


def _subscribe(
    broker: NatsBroker, backends: Backends, route: Route, handler: Handler, gate: Gate
) -> None:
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
            with backends.linked().holding(route):
                await Handling(backends, route, handler, raw, gate).run()
        except Exception:
            log.exception("The message could not be settled, and will be delivered again")
