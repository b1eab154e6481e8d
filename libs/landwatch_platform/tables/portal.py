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


class User(Row, table=True):
    """Never deleted, so that a name in a history always means one person."""

    __tablename__ = "users"
    id: str = Field(primary_key=True)
    """The name, folded so that case does not matter."""
    name: str
    password_hash: str | None = None
    """Argon2id. None until the invitation has been taken up."""
    role: str
    sites: list[str] | None = texts(nullable=True)
    disabled: bool = False
    created_at: datetime.datetime = moment()


class Login(Row, table=True):
    """A user's or a token's cookie, or a link that is exchanged for one, once."""

    __tablename__ = "logins"
    sha256: str = Field(primary_key=True)
    user: str | None = Field(default=None, foreign_key="users.id", index=True)
    token: str | None = Field(default=None, foreign_key="tokens.id")
    is_link: bool
    expires_at: datetime.datetime = moment()


class LoginAttempt(Row, table=True):
    """A recent try at a password that has not proved right."""

    __tablename__ = "login_attempts"
    number: int | None = serial()
    name_sha256: str
    """Hashed, since people sometimes type their password here."""
    address: str
    created_at: datetime.datetime = moment()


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
    grounds: str | None = None
    """Why it was dismissed."""
    author: str
    created_at: datetime.datetime = moment()


class Note(Row, table=True):
    """What someone saw in the field."""

    __tablename__ = "notes"
    number: int | None = serial()
    finding: str = Field(foreign_key="findings.id", index=True)
    text: str
    photos: list[str] = texts()
    """Each is its SHA-256 and a suffix, and lies at `keys.photo`, as it was sent."""
    author: str
    created_at: datetime.datetime = moment()


class Doubt(Row, table=True):
    """A training tile whose label `refine` doubts, and what a person chose for it."""

    __tablename__ = "doubts"
    number: int | None = serial()
    site: str = Field(index=True)
    batch: str
    """The tiles of one refinement share it. The latest batch is the site's current one."""
    tile: str
    disagreement: float
    picture: bytes
    dropped: bool | None = None
    author: str | None = None
    decided_at: datetime.datetime | None = optional_moment()


class Subscription(Row, table=True):
    __tablename__ = "subscriptions"
    id: str = Field(primary_key=True)
    url: str
    secret: str
    site: str | None = None
    verdicts: list[str] = texts()
    kinds: list[str] | None = texts(nullable=True)
    name: str | None = None
    area: dict[str, Any] | None = document(nullable=True)
    """A jurisdiction, as GeoJSON."""
    tested_at: datetime.datetime | None = optional_moment()
    """When an admin last asked for a test message."""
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
