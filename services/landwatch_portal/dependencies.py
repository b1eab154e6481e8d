"""What routes ask for: a unit of work, a scratch folder, a page."""

import hashlib
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response

from landwatch_contracts.errors import InputError
from landwatch_platform.scratch import scratch_folder
from landwatch_platform.work import Work


def _work(request: Request) -> Iterator[Work]:
    with request.app.state.backends.work(uuid.uuid4().hex) as work:
        yield work


def _scratch(request: Request) -> Iterator[Path]:
    with scratch_folder(request.app.state.backends.settings.scratch) as folder:
        yield folder


Committed = Annotated[Work, Depends(_work, scope="function")]
"""It is committed before the response is sent."""
Scratch = Annotated[Path, Depends(_scratch)]
"""It lasts until the response has been sent."""
Limit = Annotated[int, Query(ge=1, le=10_000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
PICTURE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"image/*": {}}}},
}
"""The options of a route that answers with one."""


async def receive_file(request: Request, path: Path, most_bytes: int) -> str:
    """Writes the request's body as it comes, and returns its SHA-256."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
            digest.update(chunk)
            if file.tell() > most_bytes:
                raise InputError(f"A file may take {most_bytes >> 30} GiB. Send smaller ones.")
    return digest.hexdigest()
