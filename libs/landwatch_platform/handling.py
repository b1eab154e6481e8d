"""What happens to one message: heartbeats, waiting out outages, retries and dead letters."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from pydantic import ValidationError

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import Message
from landwatch_contracts.routes import Route
from landwatch_platform import attempts
from landwatch_platform.errors import NotYetError, is_outage
from landwatch_platform.logs import log, logging_ids
from landwatch_platform.work import Backends, Work

T = TypeVar("T")
OUTAGE_PAUSE_S = 1


@dataclass(frozen=True)
class Handler:
    message: type[Message]
    handle: Callable[[Any, Work], None]
    """Idempotent. It runs in a thread, so that heartbeats go on."""
    lanes: int = 1
    """How many messages a process takes at once. Each lane fetches only when it is free."""
    blocking: bool = True
    """Whether findings depend on it, so that giving up fails the survey."""


class Handling:
    """One delivery of one message."""

    def __init__(self, backends: Backends, route: Route, handler: Handler, raw: Msg) -> None:
        self._backends, self._route, self._handler, self._raw = backends, route, handler, raw
        place = raw.metadata.sequence.stream, raw.metadata.timestamp
        self._id = (raw.headers or {}).get("Nats-Msg-Id") or content_id(*place)
        self._attempt = content_id(route.consumer, self._id)
        self._is_repeat = raw.metadata.num_delivered > 1
        self._message: Message | None = None

    async def run(self) -> None:
        heartbeat = asyncio.create_task(self._beat())
        try:
            delay_s = await self._settle()
        finally:
            heartbeat.cancel()
        with suppress(NatsError):  # Then it is delivered again, which is harmless.
            await (self._raw.ack() if delay_s is None else self._raw.nak(delay=delay_s))

    async def _settle(self) -> float | None:
        """Returns when to see the message again, or None if it is finished with."""
        try:
            self._message = self._handler.message.model_validate_json(self._raw.data)
        except ValidationError as error:
            await self._bury(f"The message breaks its contract: {error}")
            return None
        ids = self._message.model_dump(include={*attempts.IDS, "block"})
        with logging_ids(event=self._message.event, message=self._id, **ids):
            return await self._try()

    async def _try(self) -> float | None:
        settings, service = self._backends.settings, self._route.receiver
        tries = await self._count(1) if self._is_repeat else 0
        if tries > settings.max_tries:
            await self._bury(
                f"The {service} worker died on it again and again, perhaps for lack of "
                "memory. Put that right, then replay it with `landwatch dead-letters`."
            )
            return None
        started = time.perf_counter()
        try:
            await self._patiently(self._handle)
        except NotYetError as wait:
            if self._is_repeat:
                await self._count(-1)
            return wait.delay_s
        except InputError as error:
            await self._bury(str(error))
        except Exception as error:
            tries = tries or await self._count(1)
            log.exception("Try %d of %d failed", tries, settings.max_tries)
            if tries < settings.max_tries:
                return settings.retry_s * 2.0 ** (tries - 1)
            await self._bury(
                f"{service} failed {tries} times with {type(error).__name__}: {error}. Its log "
                "has the details. Replay it with `landwatch dead-letters`."
            )
        else:
            log.info("Handled in %.2f s", time.perf_counter() - started)
        return None

    def _handle(self, work: Work) -> None:
        self._handler.handle(self._message, work)
        if self._is_repeat:
            attempts.forget(work, self._attempt)

    async def _count(self, step: int) -> int:
        return await self._patiently(lambda work: attempts.count_try(work, self._attempt, step))

    async def _bury(self, cause: str) -> None:
        log.error("Gave up: %s", cause)
        letter = self._attempt, self._route, self._raw.data, self._message, cause
        blocking = self._handler.blocking
        await self._patiently(lambda work: attempts.bury(work, *letter, blocking=blocking))

    async def _patiently(self, job: Callable[[Work], T]) -> T:
        """Does a unit of work, again and again for as long as a server is down."""

        def attempt() -> T:
            with self._backends.work(self._id) as work:
                return job(work)

        while True:
            try:
                return await asyncio.to_thread(attempt)
            except Exception as error:
                if not is_outage(error):
                    raise
                log.warning("Waiting out an outage: %s", error)
            await asyncio.sleep(OUTAGE_PAUSE_S)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._backends.settings.ack_wait_s / 5)
            with suppress(NatsError):
                await self._raw.in_progress()
