"""Bringing the local stack up."""

import asyncio
import fcntl
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import httpx
import nats

from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_contracts.routes import ROUTES, STREAM, Service
from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home
from landwatch_platform.local.programs import get_programs
from landwatch_platform.local.servers import Process, launched, set_up_servers

PATIENCE_S = 120


def up(
    folder: Path,
    copies: Mapping[Service, int] | None = None,
    say: Callable[[str], object] = lambda _: None,
) -> Home:
    """Returns when every service is ready. A stack that is running already is left as it is.

    There is one copy of each service, unless `copies` says otherwise.
    """
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "up.lock").open("w")
    except OSError as error:
        raise InputError(
            f"{folder} cannot hold the stack: {error.strerror}. Set LANDWATCH_HOME to a folder "
            "that you can write to."
        ) from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (home := Home.load(folder)) and supervision.processes(home):
            return home
        if home:
            supervision.stop(home)  # It may still be on its way down.
        return _start(folder, dict.fromkeys(Service, 1) | dict(copies or {}), say)


def _start(folder: Path, copies: Mapping[Service, int], say: Callable[[str], object]) -> Home:
    programs = get_programs(say)
    home = Home.claim(folder)
    services = [
        Process(name, launched(folder, sys.executable, "-Pm", "landwatch", "serve", name), {}, n)
        for name, n in copies.items()
        if n
    ]
    groups = [group for group in (set_up_servers(home, programs), services) if group]
    environment = {f"LANDWATCH_{name.upper()}": value for name, value in home.settings().items()}
    supervisor = supervision.start(home, groups, environment)
    try:
        _await_supervisor(home, supervisor)
        _bootstrap(home)
        asyncio.run(_await_services(home, {service for service in copies if copies[service]}))
    except BaseException as error:
        supervisor.terminate()
        supervisor.wait()
        if not isinstance(error, LandwatchError):
            raise
        raise LandwatchError(
            f"The stack did not start. {error}\nThe logs are in {folder / 'logs'}. "
            "`landwatch run` does the whole job with no servers."
        ) from error
    return home


def _await_supervisor(home: Home, supervisor: subprocess.Popen[bytes]) -> None:
    while not supervision.processes(home):
        if supervisor.poll() is not None:
            raise LandwatchError((home.folder / "logs/supervisor.err").read_text().strip())
        time.sleep(0.05)


def _bootstrap(home: Home) -> None:
    from landwatch_platform.bootstrap import bootstrap  # Imported while the servers start.
    from landwatch_platform.settings import Settings

    fields: dict[str, Any] = home.settings()
    bootstrap(Settings(**fields), PATIENCE_S)


async def _await_services(home: Home, services: set[Service]) -> None:
    """A worker is ready when it is asking for messages, or is busy with one."""
    deadline = time.monotonic() + PATIENCE_S
    routes = [route for route in ROUTES if route.receiver in services]
    portal = Service.PORTAL in services
    async with (
        await nats.connect(home.settings()["nats_url"]) as connection,
        httpx.AsyncClient(trust_env=False, verify=False) as client,  # Plain HTTP, on loopback.
    ):
        while routes or portal:
            if time.monotonic() > deadline:
                late = sorted({route.receiver for route in routes}) or [Service.PORTAL]
                raise LandwatchError(f"Not ready after {PATIENCE_S} s: {', '.join(late)}.")
            await asyncio.sleep(0.1)
            while routes:
                info = await connection.jetstream().consumer_info(STREAM, routes[0].consumer)
                if not (info.num_waiting or info.num_ack_pending):
                    break
                routes.pop(0)
            portal = portal and not await _answers(client, f"{home.portal_url}/health")


async def _answers(client: httpx.AsyncClient, url: str) -> bool:
    try:
        return (await client.get(url)).is_success
    except httpx.TransportError:
        return False
