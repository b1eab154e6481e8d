"""A process's link to the bus, as its threads see it."""

import asyncio
import time
from collections import Counter
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.js.api import ConsumerInfo

from landwatch_contracts.routes import STREAM, Route
from landwatch_platform.errors import OutageError

T = TypeVar("T")
ANSWER_S = 3
DEAF_S = 60
"""How long a process may sit idle beside waiting messages before it counts as dead."""


class Link:
    def __init__(self, client: Client, routes: Sequence[Route]) -> None:
        self._client, self._loop, self.routes = client, asyncio.get_running_loop(), routes
        self._in_hand: Counter[str] = Counter()
        self._idle_since: dict[str, float] = {}

    @contextmanager
    def holding(self, route: Route) -> Iterator[None]:
        self._idle_since.pop(route.consumer, None)
        self._in_hand[route.consumer] += 1
        try:
            yield
        finally:
            self._in_hand[route.consumer] -= 1

    def consumers(self, routes: Sequence[Route]) -> list[ConsumerInfo]:
        try:
            return self._call(self._ask(routes))
        except (NatsError, TimeoutError) as error:
            raise OutageError(f"NATS does not answer, or lacks a consumer: {error!r}") from error

    def fatal_fault(self) -> str | None:
        """What only a restart can put right. An outage of NATS is no such thing."""
        try:
            return self._call(self._find_fault(), 2 * ANSWER_S + 2)
        except TimeoutError:
            return "The event loop is stuck."

    async def _find_fault(self) -> str | None:
        if self._client.is_closed:
            return "The connection to NATS is closed for good."
        try:
            infos = await self._ask(self.routes)
        except (NatsError, TimeoutError):
            infos = []
        now, idle = time.monotonic(), self._idle_since
        unserved = (info.name for info in infos if info.num_pending)
        self._idle_since = {n: idle.get(n, now) for n in unserved if not self._in_hand[n]}
        deaf = [name for name, since in self._idle_since.items() if now - since > DEAF_S]
        return f"Messages wait for {deaf[0]}, and this process takes none." if deaf else None

    async def _ask(self, routes: Sequence[Route]) -> list[ConsumerInfo]:
        jetstream = self._client.jetstream()
        async with asyncio.timeout(ANSWER_S):
            await jetstream.stream_info(STREAM)
            return [await jetstream.consumer_info(STREAM, route.consumer) for route in routes]

    def _call(self, job: Coroutine[Any, Any, T], timeout_s: float = ANSWER_S + 1) -> T:
        return asyncio.run_coroutine_threadsafe(job, self._loop).result(timeout_s)
