"""Whether a process can work now (readiness), and whether only a restart will help (liveness)."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from sqlmodel import select

from landwatch_platform import metrics, scratch
from landwatch_platform.errors import OutageError
from landwatch_platform.work import Backends

OK = "ok"
ANSWER_S = 5


class Health:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._checks: dict[str, Callable[[], object]] = {
            "database": self._ask_database,
            "store": backends.store.check_bucket,
            "bus": self._ask_bus,
            "scratch": self._look_at_scratch,
        }
        self._threads = ThreadPoolExecutor(len(self._checks))
        self._running: dict[str, Future[object]] = {}

    def liveness(self) -> dict[str, str]:
        link = self._backends.link
        return {"process": (link and link.fatal_fault()) or OK}

    def readiness(self) -> dict[str, str]:
        """A check that hangs fails, and is not started again until it has ended."""
        for name, check in self._checks.items():
            if name not in self._running or self._running[name].done():
                self._running[name] = self._threads.submit(check)
        running = dict(self._running)
        wait(running.values(), ANSWER_S)
        found = {name: _outcome(future) for name, future in running.items()}
        for name, outcome in found.items():
            metrics.CHECKS.labels(name).set(outcome == OK)
        return found

    def _ask_database(self) -> None:
        with self._backends.work() as work:
            work.session.exec(select(1))

    def _ask_bus(self) -> None:
        link = self._backends.linked()
        link.consumers(link.routes)

    def _look_at_scratch(self) -> None:
        folder = self._backends.settings.scratch
        metrics.SCRATCH_FREE.set(scratch.free_bytes(folder))
        if scratch.is_full(folder):
            raise OutageError(f"The disk under {folder} is full.")


def _outcome(future: Future[object]) -> str:
    if not future.done():
        return f"No answer in {ANSWER_S} s."
    error = future.exception()
    return OK if error is None else (str(error) or repr(error)).splitlines()[0]
