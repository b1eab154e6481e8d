import asyncio
import errno
import multiprocessing
import os
import signal
import socket
import threading
import uuid
from contextlib import contextmanager

import pytest
from sqlmodel import col, select

from landwatch_contracts.errors import InputError
from landwatch_contracts.messages import FileArrived
from landwatch_contracts.routes import Service
from landwatch_platform import attempts, handling
from landwatch_platform.errors import NotYetError
from landwatch_platform.handling import Handler
from landwatch_platform.settings import Settings
from landwatch_platform.store import Store
from landwatch_platform.tables.bus import Attempt, DeadLetter, Outgoing, Unhandled
from landwatch_platform.work import Backends
from landwatch_platform.worker import Worker
from tests.servers import until


@contextmanager
def serving(backends, handle, lanes=1):
    app = Worker(Service.INGEST, [Handler(FileArrived, handle, lanes)]).app(backends)
    finished = threading.Event()

    async def run():  # As `app.run`, whose signal handlers need the main thread.
        async with app.lifespan_context():
            await app.start()
            await asyncio.to_thread(finished.wait)
            await app.stop()

    thread = threading.Thread(target=lambda: asyncio.run(run()))
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def send(backends, site=None):
    with backends.work(uuid.uuid4().hex) as work:
        work.publish(FileArrived(site=(site := site or uuid.uuid4().hex)))
    return site


def rows(backends, table, *conditions):
    with backends.work() as work:
        return work.session.exec(select(table).where(*conditions)).all()


def letters(backends, site):
    return rows(backends, DeadLetter, DeadLetter.site == site)


def scripted(*outcomes):
    """A handler that raises or calls each outcome in turn, and then succeeds."""

    def handle(message, work):
        handle.calls += 1
        if handle.calls > len(outcomes):
            return handle.succeeded.set()
        if isinstance(outcome := outcomes[handle.calls - 1], Exception):
            raise outcome
        return outcome()

    handle.calls, handle.succeeded = 0, threading.Event()
    return handle


def test_a_message_is_published_only_if_its_work_is_committed(backends):
    with pytest.raises(RuntimeError), backends.work() as work:
        work.publish(FileArrived(site="rolled back"))
        work.session.flush()
        raise RuntimeError
    site, seen = send(backends), []  # No relay runs, as if the process had died after its commit.

    with serving(backends, lambda message, work: seen.append(message.site)):
        until(lambda: seen and not rows(backends, Outgoing))

    assert seen == [site]


@pytest.mark.parametrize(
    ("errors", "cause"),
    [([InputError("Give a GeoTIFF.")], "Give a GeoTIFF."), ([KeyError("x")] * 2, "failed 2 times")],
)
def test_a_dead_letter_keeps_its_cause_and_can_be_replayed(backends, errors, cause):
    with serving(backends, handle := scripted(*errors)):
        site = send(backends)
        (letter,) = until(lambda: letters(backends, site))
        assert cause in letter.cause
        assert handle.calls == len(errors)

        with backends.work("replay") as work:
            attempts.replay(work, work.session.get(DeadLetter, letter.id))
        assert handle.succeeded.wait(20)

    assert letters(backends, site) == rows(backends, Attempt) == []


def test_outages_and_waiting_use_up_no_tries(backends, fields, monkeypatch):
    monkeypatch.setattr(handling, "OUTAGE_PAUSE_S", 0.01)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # It is ours, and refuses every connection.
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        down = fields | {"s3_url": f"http://{address}", "database_url": f"postgresql://u@{address}"}
        store, engine = Store(Settings(**down)), Backends(Settings(**down), "ingest").engine
        outages = [lambda: store.get("key"), engine.connect, NotYetError(0.01)] * 3

        with serving(backends, handle := scripted(*outages, KeyError("one real failure"))):
            site = send(backends)
            assert handle.succeeded.wait(20)

    assert letters(backends, site) == rows(backends, Attempt) == []


def test_heartbeats_keep_a_slow_message_from_a_free_lane(backends):
    finished = threading.Event()
    handle = scripted(lambda: handle.succeeded.wait(3) or finished.set())  # Three ack deadlines.

    with serving(backends, handle, lanes=2):
        send(backends)
        assert finished.wait(20)

    assert handle.calls == 1


def test_a_malformed_message_becomes_a_dead_letter(backends):
    with serving(backends, handle := scripted()):
        with backends.work(uuid.uuid4().hex) as work:
            work.send(FileArrived.subject(), "{ not JSON")
        (letter,) = until(lambda: rows(backends, DeadLetter, DeadLetter.body == "{ not JSON"))

    assert "contract" in letter.cause
    assert handle.calls == 0


def test_a_message_that_kills_its_worker_becomes_a_dead_letter(backends, fields):
    def die():
        handler = Handler(FileArrived, lambda message, work: os._exit(9))
        Worker(Service.INGEST, [handler]).serve(Backends(Settings(**fields), "ingest"))

    site = send(backends)
    for _ in range(3):
        (worker := multiprocessing.get_context("fork").Process(target=die, daemon=True)).start()
        worker.join(30)
        assert worker.exitcode == 9
    with serving(backends, handle := scripted()):
        (letter,) = until(lambda: letters(backends, site))

    assert "died" in letter.cause
    assert handle.calls == 0


def forked(fields, handle, **settings):
    def serve():
        backends = Backends(Settings(**fields | settings), "ingest")
        Worker(Service.INGEST, [Handler(FileArrived, handle)]).serve(backends)

    (worker := multiprocessing.get_context("fork").Process(target=serve, daemon=True)).start()
    worker.join(30)
    return worker


def test_sigterm_finishes_the_message_in_hand(backends, fields):
    def handle(message, work):
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait(1)

    site = send(backends)
    assert forked(fields, handle).exitcode == 0
    assert not rows(backends, Unhandled, col(Unhandled.body).contains(site))


def test_a_hung_worker_ends_itself_and_its_message_goes_to_another(backends, fields):
    send(backends)
    assert forked(fields, lambda *_: threading.Event().wait(), longest_job_s=1).exitcode == 1
    with serving(backends, handle := scripted()):
        assert handle.succeeded.wait(20)


def test_a_job_too_large_for_a_disk_that_has_room_does_not_wait_for_ever(backends):
    with serving(backends, scripted(*[OSError(errno.ENOSPC, "No space left")] * 2)):
        site = send(backends)
        (letter,) = until(lambda: letters(backends, site))

    assert "too little room" in letter.cause
