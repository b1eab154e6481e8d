"""Sending files to the portal, each only if it does not have it yet."""

import functools
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from landwatch.client.connection import Connection, site_path
from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import file_sha256
from landwatch_contracts.manifest import SourceFile

OnProgress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done, and the steps in all."""


def unwatched(task: str, done: int, total: int) -> None:
    pass


def send_files(
    connection: Connection,
    site: str,
    paths: Sequence[Path],
    dsms: Collection[Path] = (),
    on_progress: OnProgress = unwatched,
    root: Path | None = None,
) -> list[SourceFile]:
    """Names them from `root`, by default the folder that they share."""
    places = {path: Path(os.path.normpath(path.absolute())) for path in paths}
    root = root or Path(os.path.commonpath([place.parent for place in places.values()]))
    files = []
    for path, place in places.items():
        try:
            sha256 = file_sha256(path)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
        address = f"{site_path(site)}/sources/{sha256}"
        with connection.stream("HEAD", address) as response:
            is_there = response.is_success
        if not is_there:
            connection.call("PUT", address, body=functools.partial(chunks, path, on_progress))
        name = os.fsencode(place.relative_to(root)).decode(errors="replace")
        files.append(SourceFile(name=name, sha256=sha256, is_dsm=path in dsms))
    return files


def chunks(path: Path, on_progress: OnProgress = unwatched) -> Iterator[bytes]:
    size = path.stat().st_size
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            yield chunk
            on_progress(f"Sending {path.name}", file.tell(), size)
