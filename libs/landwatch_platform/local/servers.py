"""How each server is set up and started."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from landwatch_contracts.errors import LandwatchError
from landwatch_contracts.messages import ObjectCreated
from landwatch_platform.local.home import Home, write_private
from landwatch_platform.local.programs import Programs

MINIO_SETTINGS = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}


@dataclass(frozen=True)
class Process:
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    copies: int = 1


def launched(folder: Path, *command: object, user: str = "-") -> list[str]:
    launcher = Path(__file__).with_name("launch.py")
    return [sys.executable, "-IS", *map(str, (launcher, folder, user, *command))]


def set_up_servers(home: Home, programs: Programs) -> list[Process]:
    return [_nats(home, programs), _minio(home, programs), _postgres(home, programs)]


def minio_events(nats_address: str, password: str, queue: str) -> dict[str, str]:
    """MinIO's variables for sending bucket events, which wait in `queue` while NATS is down."""
    target = {
        "ENABLE": "on",
        "ADDRESS": nats_address,
        "USERNAME": "landwatch",
        "PASSWORD": password,
        "SUBJECT": ObjectCreated.subject(),
        "JETSTREAM": "on",
        "QUEUE_DIR": queue,
    }
    return {f"MINIO_NOTIFY_NATS_{name}_LANDWATCH": value for name, value in target.items()}


def _nats(home: Home, programs: Programs) -> Process:
    folder = _private(home.folder / "nats")
    write_private(
        folder / "nats.conf",
        f'listen: "127.0.0.1:{home.ports["nats"]}"\n'
        f'authorization {{ user: landwatch, password: "{home.passwords["nats"]}" }}\n'
        'jetstream { store_dir: "." }\n',
    )
    return Process("nats", launched(folder, programs.nats, "--config", "nats.conf"))


def _minio(home: Home, programs: Programs) -> Process:
    folder = _private(home.folder / "minio")
    nats = f"127.0.0.1:{home.ports['nats']}"
    environment = {
        **MINIO_SETTINGS,
        **minio_events(nats, home.passwords["nats"], str(folder / "events")),
        "MINIO_ROOT_USER": "landwatch",
        "MINIO_ROOT_PASSWORD": home.passwords["minio"],
    }
    address = f"127.0.0.1:{home.ports['minio']}"
    options = ("--address", address, "--certs-dir", "certs", "--quiet")
    command = launched(folder, programs.minio, "server", folder / "data", *options)
    return Process("minio", command, environment)


def _postgres(home: Home, programs: Programs) -> Process:
    # Postgres refuses root, and `nobody` may have no way through the folders above the data.
    # So it starts inside that folder, and names it by a path that skips them.
    user, data = ("nobody", "/proc/self/cwd") if os.geteuid() == 0 else ("-", ".")
    folder = home.folder / "postgres"
    if not folder.exists():
        _make_cluster(home, programs, user, data).rename(folder)
    options = {
        "listen_addresses": "127.0.0.1",
        "port": home.ports["postgres"],
        "unix_socket_directories": "",
        "dynamic_shared_memory_type": "mmap",
        "max_connections": 300,
        "jit": "off",
    }
    flags = (f"--{name}={value}" for name, value in options.items())
    return Process("postgres", launched(folder, programs.postgres, "-D", data, *flags, user=user))


def _make_cluster(home: Home, programs: Programs, user: str, data: str) -> Path:
    shutil.rmtree(draft := home.folder / "postgres.new", ignore_errors=True)
    _private(draft)
    reading, writing = os.pipe()
    os.write(writing, home.passwords["postgres"].encode())
    os.close(writing)
    if user != "-":
        shutil.chown(draft, user)
        os.fchown(reading, draft.stat().st_uid, -1)
    options = ("-U", "landwatch", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")
    command = (programs.initdb, "-D", data, *options, "--pwfile", "/dev/stdin")
    with os.fdopen(reading) as password:
        made = subprocess.run(
            launched(draft, *command, user=user), stdin=password, capture_output=True, text=True
        )
    if made.returncode:
        raise LandwatchError(
            f"PostGIS could not be set up in {home.folder}: {made.stderr.strip()}\n"
            "`landwatch run` does the whole job with no servers."
        )
    return draft


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
