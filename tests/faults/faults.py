"""Each fault. One returns False if it found nothing to act on, and is then drawn again."""

import asyncio
import itertools
import os
import signal
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial

from nats.errors import Error as NatsError
from sqlalchemy.exc import OperationalError
from sqlmodel import select

from landwatch_contracts.routes import ROUTES, STREAM, Service
from landwatch_platform.tables.bus import Unhandled
from tests.faults.receiver import WAYS
from tests.ops.stack import SETTINGS

SERVERS = ("nats", "minio", "postgres")
WORKERS = [service for service in Service if service != Service.PORTAL]
PAST_THE_DEADLINE_S = SETTINGS["ACK_WAIT_S"] + 2


class Faults:
    def __init__(self, stack, receiver, chance, ambush_s):
        self._stack, self._receiver, self._chance = stack, receiver, chance
        self._lasting, self._seen = {}, {}
        self._ways = itertools.cycle(WAYS)
        self._ambush_s, self.hits_with_work = ambush_s, 0

    def deck(self):
        """One of each, by name."""
        deck = {f"kill {n}": partial(self._signal, n, signal.SIGKILL) for n in (*SERVERS, *Service)}
        deck |= {
            "freeze a worker": lambda: self._freeze(self._chance.choice(WORKERS)),
            "freeze segment": lambda: self._freeze(Service.SEGMENT),
            "freeze a server": lambda: self._freeze(self._chance.choice(SERVERS)),
            "stop a worker": lambda: self._signal(self._chance.choice(WORKERS), signal.SIGTERM),
            "duplicate messages": partial(self._on_bus, self._duplicate),
            "reorder messages": partial(self._on_bus, self._reorder),
            "empty the stream": partial(self._on_bus, self._purge),
            "delete a consumer": partial(self._on_bus, self._delete_consumer),
            "take the receiver down": self._take_receiver_down,
        }
        if self._stack.has_small_disk:
            deck["fill the scratch disk"] = lambda: self._hold("disk", self._stack.full_disk(), 3)
        return deck

    def heal(self):
        for timer in self._lasting.values():
            timer.join()

    def _signal(self, name, number):
        """A worker is hit when it has work, if some comes soon. Returns the process's id."""
        has_work = name in WORKERS and self._ambush(name)
        if ids := self._stack.processes[name]:
            with suppress(ProcessLookupError):
                os.kill(victim := self._chance.choice(ids), number)
                self.hits_with_work += has_work
                return victim
        return False

    def _freeze(self, name):
        if self._is_lasting(name) or not (victim := self._signal(name, signal.SIGSTOP)):
            return False
        thaw = ExitStack()
        thaw.enter_context(suppress(ProcessLookupError))  # Another fault may kill it meanwhile.
        thaw.callback(os.kill, victim, signal.SIGCONT)
        return self._hold(name, thaw, PAST_THE_DEADLINE_S)

    def _take_receiver_down(self):
        return self._hold("receiver", self._receiver.down(next(self._ways)), 8)

    def _hold(self, name, condition, seconds):
        """Other faults go on meanwhile."""
        if self._is_lasting(name):
            return False
        (held := ExitStack()).enter_context(condition)
        self._lasting[name] = threading.Timer(seconds, held.close)
        self._lasting[name].start()
        return True

    def _is_lasting(self, name):
        return name in self._lasting and self._lasting[name].is_alive()

    def _ambush(self, service):
        deadline = time.monotonic() + self._ambush_s
        while time.monotonic() < deadline:
            if any(consumer.startswith(f"{service}_") for consumer in self._busy_consumers()):
                time.sleep(self._chance.uniform(0, 0.15))
                return True
            time.sleep(0.05)
        return False

    def _busy_consumers(self):
        with suppress(OperationalError), self._stack.backends.work() as work:
            rows = work.session.exec(select(Unhandled)).all()
            self._seen |= {row.id: (row.subject, row.body.encode()) for row in rows}
            return sorted({row.consumer for row in rows})
        return []

    def _on_bus(self, job):
        busy = self._busy_consumers()
        try:
            return bool(busy) and self._stack.on_bus(partial(job, busy))
        except (NatsError, OSError):  # An earlier fault still has NATS down.
            return False

    async def _duplicate(self, _, jetstream):
        """Recent and long-finished ones, with no id by which the bus could drop them."""
        seen = list(self._seen.values())
        again = seen[-8:] + self._chance.choices(seen, k=4)
        for subject, body in self._chance.sample(again, len(again)):
            await jetstream.publish(subject, body)
        return True

    async def _reorder(self, _, jetstream):
        """Takes messages as a worker would, and hands them back so that the first comes last."""

        async def take(route):
            with suppress(TimeoutError):
                queue = await jetstream.pull_subscribe_bind(route.consumer, STREAM)
                return await queue.fetch(4, timeout=1)
            return []

        taken = [m for some in await asyncio.gather(*map(take, ROUTES)) for m in some]
        for number, message in enumerate(reversed(taken), 1):
            await message.nak(delay=0.3 * number)
        return bool(taken)

    async def _purge(self, _, jetstream):
        return await jetstream.purge_stream(STREAM)

    async def _delete_consumer(self, busy, jetstream):
        return await jetstream.delete_consumer(STREAM, self._chance.choice(busy))
