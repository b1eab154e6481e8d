"""What keeps messages from being lost or tried for ever."""

import datetime

from sqlmodel import Field

from landwatch_platform.tables.columns import Row, moment, serial, traceparent


class Outgoing(Row, table=True):
    """A message that was committed with its results, and is not yet on the bus."""

    __tablename__ = "outbox"
    number: int | None = serial()
    id: str
    subject: str
    body: str
    trace: str | None = traceparent()


class Unhandled(Row, table=True):
    """A message that was sent, until one of its consumers has committed its results."""

    __tablename__ = "unhandled"
    consumer: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    subject: str
    body: str
    trace: str | None = traceparent()
    created_at: datetime.datetime = moment()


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
    discarded: bool = False
    """An operator has seen it. The row stays, so that the sweep does not bring the message back."""
    created_at: datetime.datetime = moment()
