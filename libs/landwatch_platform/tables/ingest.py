"""What has come in."""

import datetime
from typing import Any

from sqlmodel import Field

from landwatch_platform.tables.columns import Row, document, moment, texts, wgs84


class Arrival(Row, table=True):
    """One version of a loose object under `uploads/`."""

    __tablename__ = "arrivals"
    key: str = Field(primary_key=True)
    etag: str = Field(primary_key=True)
    site: str | None = Field(default=None, index=True)
    """None if the object was ignored."""
    sha256: str | None = None
    gathered: bool = False
    created_at: datetime.datetime = moment()


class Upload(Row, table=True):
    """The surveys that a manifest turned out to hold."""

    __tablename__ = "uploads"
    id: str = Field(primary_key=True)
    site: str
    surveys: list[str] = texts()


class Survey(Row, table=True):
    """One revision of a survey. Rows never change: corrections are the portal's."""

    __tablename__ = "surveys"
    id: str = Field(primary_key=True)
    site: str = Field(index=True)
    lineage: str
    """The id of its first revision."""
    revision: int
    name: str
    date: datetime.date | None = None
    files: list[dict[str, Any]] = document()
    """Each a `SourceFile`."""
    images: list[str] = texts()
    dsms: list[str] = texts()
    """Names among the files. The rest are sidecars."""
    options: dict[str, Any] = document()
    error: str | None = None
    """Why it was refused."""
    epsg: int | None = None
    """The UTM zone that it lies in."""
    outline: Any = wgs84(nullable=True)
    default_model: str
    """The model shipped when it came in. A site keeps its first, so upgrades change nothing."""
    received_at: datetime.datetime = moment()
