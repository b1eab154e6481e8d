"""What keeps messages from being lost or tried for ever."""

import datetime

from sqlmodel import Field

from landwatch_platform.tables.columns import Row, moment, serial


class Outgoing(Row, table=True):
    """A message that was committed with its results, and is not yet on the bus."""

    __tablename__ = "outbox"
    number: int | None = serial()
    id: str
    subject: str
    body: str


class Attempt(Row, table=True):
    """How often a message that did not succeed at once has been tried."""

    __tablename__ = "attempts"
    id: str = Field(primary_key=True)
    tries: int


class DeadLetter(Row, table=True):
    __tablename__ = "dead_letters"
    id: str = Field(primary_key=True)
    consumer: str
    subject: str
    body: str
    cause: str
    site: str | None = Field(default=None, index=True)
    survey: str | None = None
    model: str | None = None
    """If set, the survey has failed only for this model."""
    upload: str | None = None
    blocking: bool
    """Whether findings depend on the message."""
    created_at: datetime.datetime = moment()
