"""Fills an empty system from a backup, made by this release or any earlier one."""

import csv
import gzip
from pathlib import Path

from psycopg import sql
from sqlalchemy import Connection, inspect, text
from sqlmodel import select

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import file_sha256
from landwatch_contracts.routes import Service
from landwatch_platform import schema
from landwatch_platform.backup import FILES, Index, in_parallel, read_index
from landwatch_platform.bootstrap import bootstrap
from landwatch_platform.migrations import upgrade
from landwatch_platform.settings import Settings
from landwatch_platform.tables import Row
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.portal import LayerVersion, Subscription
from landwatch_platform.work import Backends

SEND_AGAIN = text(
    "INSERT INTO outbox (id, subject, body) SELECT id, subject, body FROM unhandled "
    "ORDER BY created_at"
)
"""What was on the old system's bus."""


def restore(settings: Settings, folder: Path) -> Index:
    """The tables change in one transaction, which running services wait for."""
    index, files = read_index(folder), folder / FILES
    if index.revision > schema.own_revision():
        raise InputError(f"{folder} was written by a later release. Restore it with that one.")
    _verify(index, files)
    bootstrap(settings)
    backends = Backends(settings, Service.PORTAL)
    with backends.engine.begin() as connection:
        _drop_empty_schema(connection)
        keys = index.objects
        in_parallel(lambda key: backends.store.put_file(key, files / keys[key].sha256), keys)
        upgrade(connection, index.revision)
        for table, entry in index.tables.items():
            _load(connection, table, files / entry.sha256)
        upgrade(connection, "head")
        connection.execute(SEND_AGAIN)
    backends.engine.dispose()
    bootstrap(settings)  # This system's admin token and shipped model.
    return index


def _verify(index: Index, files: Path) -> None:
    for name, entry in (*index.tables.items(), *index.objects.items()):
        path = files / entry.sha256
        if not path.is_file() or file_sha256(path) != entry.sha256:
            raise InputError(f"{path}, the copy of {name}, is damaged or gone. Use another backup.")


def _drop_empty_schema(connection: Connection) -> None:
    tables = ", ".join(f'"{table.name}"' for table in Row.metadata.sorted_tables)
    connection.execute(text(f"LOCK {tables}"))
    for table in Survey, LayerVersion, Subscription:
        if connection.execute(select(table).limit(1)).first():
            raise InputError(
                f"This system has {table.__tablename__} of its own, which a restore would "
                "destroy. Restore into a new one."
            )
    connection.execute(text(f"DROP TABLE {tables}, alembic_version"))


def _load(connection: Connection, table: str, path: Path) -> None:
    cursor, name = connection.connection.cursor(), sql.Identifier(table)
    with gzip.open(path) as file:
        columns = map(sql.Identifier, next(csv.reader([file.readline().decode()])))
        statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT csv)")
        with cursor.copy(statement.format(name, sql.SQL(", ").join(columns))) as rows:
            while chunk := file.read(1 << 20):
                rows.write(chunk)
    for column in inspect(connection).get_columns(table):
        if column.get("identity"):
            statement = sql.SQL("SELECT setval(pg_get_serial_sequence(%s, %s), max({})) FROM {}")
            numbered = statement.format(sql.Identifier(column["name"]), name)
            cursor.execute(numbered, (table, column["name"]))
