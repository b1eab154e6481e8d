"""Scratch folders that go away, even after their worker was killed."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "landwatch-job-"
RESERVE_BYTES = 256 << 20
CLAIM_S = 60
"""A folder this young may not have been locked by its maker yet."""


@contextmanager
def scratch_folder(root: Path) -> Iterator[Path]:
    root.mkdir(parents=True, exist_ok=True)
    for folder in root.glob(f"{PREFIX}*"):
        with suppress(OSError):  # It is in use, another user's, or already gone.
            if time.time() - folder.stat().st_mtime > CLAIM_S:
                with _locked(folder):
                    shutil.rmtree(folder)
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=root) as name, _locked(Path(name)):
        yield Path(name)


def free_bytes(root: Path) -> int:
    return shutil.disk_usage(root).free


def is_full(root: Path) -> bool:
    usage = shutil.disk_usage(root)
    return usage.free < min(RESERVE_BYTES, usage.total // 10)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
