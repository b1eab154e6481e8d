"""What happens to one message: heartbeats, waiting out outages, retries and dead letters."""

import asyncio
import errno
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from opentelemetry.trace import SpanKind
from pydantic import ValidationError

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import Message
from landwatch_contracts.routes import Route
from landwatch_platform import attempts, metrics, scratch, tracing
from landwatch_platform.errors import NotYetError, OutageError, is_outage
from landwatch_platform.gate import Gate
from landwatch_platform.logs import log, logging_ids
from landwatch_platform.tables.columns import now
from landwatch_platform.work import Backends, Work

T = TypeVar("T")
OUTAGE_PAUSE_S = 1
LONGEST_WAIT_S = 5
"""A message that has long waited for its turn asks less often, but at least this often."""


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

    def __init__(
        self, backends: Backends, route: Route, handler: Handler, raw: Msg, gate: Gate
    ) -> None:
        self._backends, self._route, self._handler, self._raw = backends, route, handler, raw
        self._gate = gate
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
        name = f"{self._route.receiver} {self._message.event}"
        parent = (self._raw.headers or {}).get(tracing.HEADER)
        with (
            logging_ids(event=self._message.event, message=self._id, **ids),
            tracing.span(name, parent, ids, SpanKind.CONSUMER),
        ):
            async with self._gate.together():
                tries = await self._count(1) if self._is_repeat else 0
                if tries != self._backends.settings.max_tries:
                    return await self._try(tries)
                await self._count(-1)
            async with self._gate.alone():
                return await self._try(await self._count(1))

    async def _try(self, tries: int) -> float | None:
        settings, service = self._backends.settings, self._route.receiver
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
            self._note("put_off")
            waited_s = (now() - self._raw.metadata.timestamp).total_seconds()
            return max(wait.delay_s, min(waited_s / 20, LONGEST_WAIT_S))
        except asyncio.CancelledError:  # The process was told to stop, which costs no try.
            with suppress(Exception), self._backends.work() as work:
                attempts.count_try(work, self._attempt, -1)
            raise
        except InputError as error:
            await self._bury(str(error))
        except Exception as error:
            tries = tries or await self._count(1)
            self._note("failed")
            tracing.mark_failed(repr(error))
            log.exception("Try %d of %d failed", tries, settings.max_tries)
            if tries < settings.max_tries:
                return settings.retry_s * 2.0 ** (tries - 1)
            cause = f"{type(error).__name__}: {error}".rstrip(".")
            await self._bury(
                f"{service} failed {tries} times with {cause}. Its log has the details. "
                "Replay it with `landwatch dead-letters`."
            )
        else:
            self._note("handled")
            seconds = time.perf_counter() - started
            metrics.STAGE_TIME.labels(self._route.consumer).observe(seconds)
            log.info("Handled in %.3f s", seconds)
        return None

    def _handle(self, work: Work) -> None:
        try:
            self._handler.handle(self._message, work)
        except (InputError, NotYetError):
            raise
        except Exception as error:  # GDAL and NumPy have their own ways to report a full disk.
            if scratch.is_full(work.settings.scratch):
                raise OutageError(f"The disk under {work.settings.scratch} is full.") from error
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # No use waiting.
                raise RuntimeError(f"{work.settings.scratch} has too little room") from error
            raise
        attempts.strike_off(work, self._route, self._id)
        if self._is_repeat:
            attempts.forget(work, self._attempt)

    async def _count(self, step: int) -> int:
        return await self._patiently(lambda work: attempts.count_try(work, self._attempt, step))

    async def _bury(self, cause: str) -> None:
        log.error("Gave up: %s", cause)
        letter = self._attempt, self._route, self._raw.data, self._message, cause

        def bury(work: Work) -> None:
            attempts.bury(work, *letter, blocking=self._handler.blocking)
            attempts.strike_off(work, self._route, self._id)

        await self._patiently(bury)
        self._note("dead")
        tracing.mark_failed(cause)

    def _note(self, outcome: str) -> None:
        metrics.MESSAGES.labels(self._route.consumer, outcome).inc()

    async def _patiently(self, job: Callable[[Work], T]) -> T:
        """Does a unit of work, again and again for as long as a server is down."""

        def attempt() -> T:
            with self._backends.work(self._id) as work:
                return job(work)

        longest_s = self._backends.settings.longest_job_s
        while True:
            watchdog = asyncio.get_running_loop().call_later(longest_s, _end_hung, longest_s)
            try:
                return await asyncio.to_thread(attempt)
            except Exception as error:
                if not is_outage(error):
                    raise
                self._note("outage")
                log.warning("Waiting out an outage: %s", error)
            finally:
                watchdog.cancel()
            await asyncio.sleep(OUTAGE_PAUSE_S)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._backends.settings.ack_wait_s / 5)
            with suppress(NatsError):
                await self._raw.in_progress()


def _end_hung(after_s: float) -> None:
    """A thread cannot be stopped, and its heartbeats would keep the message for ever."""
    log.error("Still not done after %g s (LANDWATCH_LONGEST_JOB_S). Ending the process", after_s)
    os._exit(1)
