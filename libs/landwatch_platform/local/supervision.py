"""Supervisord, which restarts whatever dies."""

import http.client
import os
import shlex
import subprocess
import sys
import time
import xmlrpc.client
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from landwatch_contracts.errors import LandwatchError
from landwatch_platform.local.home import Home, write_private

if TYPE_CHECKING:
    from landwatch_platform.local.servers import Process

STOP_S = 25


def start(
    home: Home, groups: Sequence[Sequence["Process"]], environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    """Groups stop in reverse order, so services finish while their servers still answer."""
    logs = home.folder / "logs"
    logs.mkdir(mode=0o700, exist_ok=True)
    # Commands and paths go through variables, which the file's own syntax cannot misread.
    variables = dict(environment)
    sections = [
        "[supervisord]\nnodaemon=true\nsilent=true\nlogfile=logs/supervisor.log\n"
        "pidfile=supervisor.pid\nchildlogdir=logs\nnocleanup=true\numask=077",
        f"[inet_http_server]\nport=127.0.0.1:{home.ports['supervisor']}\n"
        f"username=landwatch\npassword={home.passwords['supervisor']}",
        "[rpcinterface:supervisor]\n"
        "supervisor.rpcinterface_factory=supervisor.rpcinterface:make_main_rpcinterface",
    ]
    for number, group in enumerate(groups):
        names = ",".join(process.name for process in group)
        sections.append(f"[group:group{number}]\nprograms={names}\npriority={number}")
        for process in group:
            command = f"SUPERVISED_{process.name.upper().replace('-', '_')}"
            variables |= process.environment | {command: shlex.join(process.command)}
            sections.append(
                f"[program:{process.name}]\ncommand=%(ENV_{command})s\n"
                f"numprocs={process.copies}\nprocess_name={process.name}.%(process_num)d\n"
                "autorestart=true\nstartsecs=0\nstopsignal=INT\nstopasgroup=true\n"
                f"stopwaitsecs={STOP_S}\nredirect_stderr=true\nstdout_logfile_backups=2\n"
                f"stdout_logfile=logs/{process.name}.%(process_num)d.log"
            )
    write_private(home.folder / "supervisor.conf", "\n\n".join(sections) + "\n")
    with (logs / "supervisor.err").open("wb") as errors:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "supervisor.supervisord", "-c", "supervisor.conf"],
            cwd=home.folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=errors,
            stderr=errors,
            start_new_session=True,
        )


def processes(home: Home) -> dict[str, list[int]] | None:
    """The ids of the processes that run now, by name. None if the stack is down."""
    listed = call(home, "getAllProcessInfo")
    if listed is None:
        return None
    found: dict[str, list[int]] = {}
    for process in listed:
        ids = found.setdefault(process["name"].rpartition(".")[0], [])
        ids.extend([process["pid"]] if process["pid"] else [])
    return found


def stop(home: Home) -> bool:
    """Returns when everything has ended. False if nothing ran."""
    if call(home, "getState") is None:
        return False
    call(home, "shutdown")
    deadline = time.monotonic() + 3 * STOP_S
    while call(home, "getState") is not None:
        if time.monotonic() > deadline:
            raise LandwatchError(f"The stack did not stop. See {home.folder / 'logs'}.")
        time.sleep(0.05)
    return True


class _Transport(xmlrpc.client.Transport):
    def make_connection(self, host: Any) -> http.client.HTTPConnection:
        connection = super().make_connection(host)
        connection.timeout = STOP_S
        return connection


def call(home: Home, method: str, *arguments: object) -> Any:
    """A method of the supervisor's XML-RPC interface. None if no supervisor of ours answers."""
    url = f"http://{home.address('supervisor')}/RPC2"
    try:
        with xmlrpc.client.ServerProxy(url, _Transport()) as proxy:
            return getattr(proxy.supervisor, method)(*arguments)
    except xmlrpc.client.Fault as fault:
        if fault.faultString == "SHUTDOWN_STATE":
            return []
        raise
    except (OSError, http.client.HTTPException, xmlrpc.client.ProtocolError):
        return None
