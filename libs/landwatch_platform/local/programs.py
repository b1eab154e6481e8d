"""Gets the three servers' programs, once for each user, without root or Docker."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from landwatch_contracts.errors import LandwatchError

POSTGRES_MAJOR = 18
"""A data folder opens only in the major version that made it."""
PACKAGES = ("minio-server", f"postgresql {POSTGRES_MAJOR}.*", "postgis")


@dataclass(frozen=True)
class Programs:
    nats: Path
    minio: Path
    postgres: Path
    initdb: Path


def cache_folder() -> Path:
    if folder := os.environ.get("LANDWATCH_CACHE"):
        return Path(folder).absolute()
    if os.geteuid() == 0:  # Postgres then runs as `nobody`, who cannot read under /root.
        return Path("/var/cache/landwatch")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "landwatch")


def get_programs(say: Callable[[str], object]) -> Programs:
    cache = cache_folder()
    mask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            servers = cache / f"servers-{POSTGRES_MAJOR}"
            if not (servers / "complete").exists():
                say(f"Installing MinIO and PostGIS from conda-forge into {cache}")
                _install(PACKAGES, servers)
            programs = (servers / "bin" / name for name in ("minio", "postgres", "initdb"))
            return Programs(_get_nats(cache / "nats", say), *programs)
    except Exception as error:  # Rattler's errors share no base class.
        raise LandwatchError(
            f"The servers could not be had: {str(error).strip()}\n"
            "`landwatch run` does the whole job with no servers."
        ) from error
    finally:
        os.umask(mask)


def _get_nats(folder: Path, say: Callable[[str], object]) -> Path:
    """One on PATH, then conda-forge's, which some mirrors lack, then Debian's."""
    from_path = shutil.which("nats-server")
    program = folder / "bin/nats-server"
    if from_path or (folder / "complete").exists():
        return Path(from_path or program).absolute()
    say("Installing NATS")
    try:
        _install(("nats-server",), folder)
    except Exception as conda_error:
        try:
            _unpack_debian(program)
        except (OSError, subprocess.CalledProcessError) as error:
            said = getattr(error, "stderr", None) or str(error)
            raise LandwatchError(
                f"nats-server is not on PATH, in conda-forge ({str(conda_error).strip()}) or in "
                f"Debian's packages ({said.strip()}). Put one on PATH."
            ) from error
        (folder / "complete").touch()
    return program


def _install(packages: tuple[str, ...], prefix: Path) -> None:
    import rattler

    async def install() -> None:
        channel = os.environ.get("LANDWATCH_CONDA_CHANNEL") or "conda-forge"
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve([channel], packages, virtual_packages=system)
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(install())
    (prefix / "complete").touch()


def _unpack_debian(program: Path) -> None:
    """Uses package lists of its own if the system's lack it, so it needs no root."""
    with tempfile.TemporaryDirectory() as folder:

        def call(*command: str | Path) -> None:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)

        try:
            call("apt-get", "download", "nats-server")
        except subprocess.CalledProcessError:
            Path(folder, "lists/partial").mkdir(parents=True)
            own = ("-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}")
            call("apt-get", *own, "update")
            call("apt-get", *own, "download", "nats-server")
        call("dpkg", "-x", *Path(folder).glob("*.deb"), "files")
        program.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(next(Path(folder).glob("files/usr/*bin/nats-server")), program)
