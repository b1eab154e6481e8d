"""A unit of work: rows and the messages that follow from them are committed together, or not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import func, inspect, select
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import Session

from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import Message
from landwatch_contracts.routes import ROUTES
from landwatch_platform.database import connect
from landwatch_platform.errors import NotYetError, OutageError
from landwatch_platform.scratch import scratch_folder
from landwatch_platform.settings import Settings
from landwatch_platform.store import Store
from landwatch_platform.tables import Row
from landwatch_platform.tables.bus import Outgoing, Unhandled

if TYPE_CHECKING:
    from landwatch_platform.link import Link

CLAIM_AGAIN_S = 0.1


@dataclass
class Work:
    settings: Settings
    store: Store
    session: Session
    cause: str
    """The id of the message or request in hand."""
    has_published: bool = False

    def publish(self, message: Message, *, identity: str | None = None) -> None:
        """Sends a message after the commit.

        Its id comes from its content and its cause, so the bus drops what a repeat publishes.
        An `identity` fixes the id instead, whoever sends the message and for whatever cause.
        """
        self.send(message.subject(), message.model_dump_json(), identity)

    def send(self, subject: str, body: str, identity: str | None = None) -> None:
        message_id = content_id(subject, identity or (body, self.cause))
        self.session.add(Outgoing(id=message_id, subject=subject, body=body))
        for route in ROUTES:
            if route.message.subject() == subject:
                self.insert_once(
                    Unhandled(consumer=route.consumer, id=message_id, subject=subject, body=body)
                )
        self.has_published = True

    def lock(self, *name: str) -> None:
        """Waits until no other unit of work, in any process, holds this name."""
        self.session.execute(select(func.pg_advisory_xact_lock(_lock_key(name))))

    def claim(self, *name: str) -> None:
        """As `lock`, but puts the message off rather than hold up a lane."""
        if not self.session.scalar(select(func.pg_try_advisory_xact_lock(_lock_key(name)))):
            raise NotYetError(CLAIM_AGAIN_S)

    def insert_once(self, row: Row) -> bool:
        """False if a row with this key is there already."""
        table = _table(row)
        statement = insert(table).values(_values(row)).on_conflict_do_nothing()
        return self.session.execute(statement.returning(*table.primary_key)).first() is not None

    def upsert(self, rows: Sequence[Row]) -> None:
        """Rows of one table, in one statement."""
        if rows:
            table = _table(rows[0])
            statement = insert(table)
            statement = statement.on_conflict_do_update(
                index_elements=table.primary_key, set_=dict(statement.excluded)
            )
            self.session.execute(statement, [_values(row) for row in rows])

    def scratch(self) -> AbstractContextManager[Path]:
        return scratch_folder(self.settings.scratch)


class Backends:
    """One process's connections to the database and the bucket."""

    def __init__(self, settings: Settings, service: str) -> None:
        self.settings = settings
        self.engine = connect(settings, service)
        self.store = Store(settings)
        self.on_publish: Callable[[], object] = lambda: None
        self.link: Link | None = None

    def linked(self) -> "Link":
        if self.link is None:
            raise OutageError("Not on the bus yet. It waits for NATS, or for the bootstrap job.")
        return self.link

    @contextmanager
    def work(self, cause: str = "") -> Iterator[Work]:
        """Commits at the end, and rolls back on any exception."""
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            work = Work(self.settings, self.store, session, cause)
            yield work
        if work.has_published:
            self.on_publish()


def _lock_key(name: Sequence[str]) -> int:
    return int(content_id(*name)[:15], 16)


def _table(row: Row) -> Any:
    return inspect(type(row), raiseerr=True).local_table


def _values(row: Row) -> dict[str, Any]:
    return {name: getattr(row, name) for name in type(row).model_fields}
