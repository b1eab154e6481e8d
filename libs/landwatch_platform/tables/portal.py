"""What people have supplied and decided. Tables with a `number` are histories, only added to."""

import datetime
from typing import Any

from sqlmodel import Field

from landwatch_platform.tables.columns import (
    Row,
    document,
    moment,
    optional_moment,
    serial,
    texts,
)


class Token(Row, table=True):
    __tablename__ = "tokens"
    id: str = Field(primary_key=True)
    sha256: str = Field(unique=True)
    name: str
    role: str
    sites: list[str] | None = texts(nullable=True)
    created_at: datetime.datetime = moment()
    revoked_at: datetime.datetime | None = optional_moment()


class LayerVersion(Row, table=True):
    __tablename__ = "layers"
    site: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    key: str
    version: str
    """The hash of its content, which each verdict records."""
    name: str
    features: int
    description: str
    files: list[dict[str, Any]] = document()
    author: str
    created_at: datetime.datetime = moment()


class Correction(Row, table=True):
    __tablename__ = "corrections"
    number: int | None = serial()
    site: str = Field(index=True)
    survey: str = Field(foreign_key="surveys.id")
    date: datetime.date | None = None
    withdrawn: bool | None = None
    author: str
    created_at: datetime.datetime = moment()


class Review(Row, table=True):
    __tablename__ = "reviews"
    number: int | None = serial()
    finding: str = Field(foreign_key="findings.id", index=True)
    status: str
    assignee: str | None = None
    note: str | None = None
    author: str
    created_at: datetime.datetime = moment()


class Subscription(Row, table=True):
    __tablename__ = "subscriptions"
    id: str = Field(primary_key=True)
    url: str
    secret: str
    site: str | None = None
    verdicts: list[str] = texts()
    kinds: list[str] | None = texts(nullable=True)
    author: str
    created_at: datetime.datetime = moment()
    ended_at: datetime.datetime | None = optional_moment()


class StoredModel(Row, table=True):
    __tablename__ = "models"
    id: str = Field(primary_key=True)
    name: str
    resolution_m: float
    thresholds: dict[str, float] = document()
    author: str
    created_at: datetime.datetime = moment()


class Assignment(Row, table=True):
    __tablename__ = "assignments"
    number: int | None = serial()
    site: str = Field(index=True)
    model: str = Field(foreign_key="models.id")
    previous_model: str | None = None
    is_rollback: bool = False
    score: float | None = None
    previous_score: float | None = None
    author: str
    created_at: datetime.datetime = moment()
