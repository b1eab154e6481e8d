"""The column types that the tables share."""

import datetime
from typing import Any

from geoalchemy2 import Geometry
from sqlalchemy import ARRAY, BigInteger, Column, DateTime, Identity, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from landwatch_platform.tracing import current_parent


class Row(SQLModel):
    """The base of every table."""


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def serial(*, primary_key: bool = True) -> Any:
    column = Column(BigInteger, Identity(), primary_key=primary_key, nullable=False)
    return Field(default=None, sa_column=column)


def moment() -> Any:
    """By default, when the row was made."""
    return Field(default_factory=now, sa_column=Column(DateTime(timezone=True), nullable=False))


def optional_moment() -> Any:
    return Field(default=None, sa_column=Column(DateTime(timezone=True)))


def traceparent() -> Any:
    """The span in which the row was made, so that whoever takes it up goes on with its trace."""
    return Field(default_factory=current_parent)


def document(*, nullable: bool = False) -> Any:
    return Field(default=None, sa_column=Column(JSONB(none_as_null=True), nullable=nullable))


def texts(*, nullable: bool = False) -> Any:
    return Field(default=None, sa_column=Column(ARRAY(Text), nullable=nullable))


def wgs84(*, nullable: bool = False) -> Any:
    """A geometry in longitude and latitude, with a spatial index."""
    return Field(default=None, sa_column=Column(Geometry(srid=4326, nullable=nullable)))
