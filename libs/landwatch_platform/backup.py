"""A backup is a folder: one snapshot of the tables as CSV, and the objects that they refer to.

Messages in flight are rows too, so NATS needs no backup. Backing up into the same folder again
copies only new objects, and the old backup holds until the new one is whole.
"""

import datetime
import gzip
import os
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from psycopg import sql
from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import file_sha256
from landwatch_platform import schema
from landwatch_platform.store import MissingObjectError, Store
from landwatch_platform.tables import Row
from landwatch_platform.tables.columns import now
from landwatch_platform.work import Backends

INDEX = "backup.json"
FILES = "files"
TIDY_LOCK = "tidy"
"""Whoever removes objects holds it, so that none goes between the snapshot and its copy."""
COPIERS = 8


class Entry(BaseModel):
    sha256: str
    """Also its file's name. Keys come from outsiders, so they never become paths."""
    etag: str = ""


class Index(BaseModel):
    format: Literal[1] = 1
    created_at: datetime.datetime
    revision: str
    tables: dict[str, Entry]
    """In an order that satisfies their foreign keys."""
    objects: dict[str, Entry]


def read_index(folder: Path) -> Index:
    try:
        return Index.model_validate_json((folder / INDEX).read_bytes())
    except (OSError, ValidationError):
        raise InputError(
            f"{folder} holds no backup that this release can read. Give a folder that "
            "`landwatch backup` wrote."
        ) from None


def back_up(backends: Backends, folder: Path) -> Index:
    earlier = _open_folder(folder)
    with backends.work() as guard, backends.engine.connect() as connection:
        guard.lock(TIDY_LOCK)
        connection.execution_options(isolation_level="REPEATABLE READ")
        if (revision := schema.stored_revision(connection)) != schema.own_revision():
            raise InputError("The database is another release's. Back it up with that release.")
        names = [table.name for table in Row.metadata.sorted_tables]
        tables = {name: _dump(connection, name, folder) for name in names}
        connection.rollback()
        objects = _copy_objects(backends.store, folder, earlier)  # Each was stored before its row.
        index = Index(created_at=now(), revision=revision, tables=tables, objects=objects)
        (folder / FILES / INDEX).write_text(index.model_dump_json(indent=1))
        os.sync()
        (folder / FILES / INDEX).replace(folder / INDEX)
        kept = {entry.sha256 for entry in (*tables.values(), *objects.values())}
        for path in (folder / FILES).iterdir():
            if path.name not in kept:
                path.unlink()
    return index


def in_parallel(job: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    with ThreadPoolExecutor(COPIERS) as threads:
        return list(threads.map(job, items))


def _open_folder(folder: Path) -> dict[str, Entry]:
    """Returns the objects of the backup that it holds. A user's own folder is refused."""
    marker = folder / ".landwatch-backup"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not marker.exists() and {path.name for path in folder.iterdir()} - {"lost+found"}:
            raise InputError(f"{folder} holds other files. Give an empty folder, or a backup's.")
        marker.touch()
        (folder / FILES).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}. Give another.") from None
    return read_index(folder).objects if (folder / INDEX).exists() else {}


def _dump(connection: Connection, table: str, folder: Path) -> Entry:
    statement = sql.SQL("COPY {} TO STDOUT (FORMAT csv, HEADER)").format(sql.Identifier(table))
    draft, cursor = _draft(folder), connection.connection.cursor()
    with cursor.copy(statement) as rows, gzip.open(draft, "wb", compresslevel=3) as file:
        file.writelines(rows)
    return _keep(draft)


def _copy_objects(store: Store, folder: Path, earlier: dict[str, Entry]) -> dict[str, Entry]:
    etags, copied = store.etags(""), {}

    def copy(key: str) -> None:
        known = earlier.get(key)
        if known and known.etag == etags[key] and (folder / FILES / known.sha256).exists():
            copied[key] = known
            return
        with suppress(MissingObjectError):  # An uploader took it away.
            etag = store.get_file(key, draft := _draft(folder))
            copied[key] = _keep(draft, etag)

    in_parallel(copy, etags)
    return dict(sorted(copied.items()))


def _draft(folder: Path) -> Path:
    return folder / FILES / f"{uuid.uuid4().hex}.part"


def _keep(draft: Path, etag: str = "") -> Entry:
    return Entry(sha256=draft.replace(draft.with_name(file_sha256(draft))).name, etag=etag)
