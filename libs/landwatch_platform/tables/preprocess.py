"""Surveys on their site's grid."""

import datetime
from typing import Any

from sqlmodel import Field

from landwatch_platform.tables.columns import Row, document, moment, texts


class Preparation(Row, table=True):
    """A survey resampled, aligned and cut into blocks. Models of one resolution share it."""

    __tablename__ = "preparations"
    id: str = Field(primary_key=True)
    site: str = Field(index=True)
    survey: str = Field(foreign_key="surveys.id")
    grid: dict[str, Any] = document()
    coverage_wkb: bytes
    """In the grid's CRS."""
    quality: dict[str, Any] = document()
    alignment: dict[str, Any] = document()
    aligned_to: list[str] = texts()
    """The surveys of the same ground that were on the grid before it."""
    image_blocks: list[str] = texts()
    height_blocks: list[str] = texts()
    seconds: float
    created_at: datetime.datetime = moment()


class Mapping(Row, table=True):
    """A preparation that has been sent to a model."""

    __tablename__ = "mappings"
    id: str = Field(primary_key=True)
    preparation: str = Field(foreign_key="preparations.id")
    model: str
    grid: dict[str, Any] = document()
    blocks: int
    blocks_in_flight: int | None = None
    """How many were sent at first, if not all. Each block that is finished sends one more."""


class Cog(Row, table=True):
    """The picture of a preparation's survey, for display, is in the bucket."""

    __tablename__ = "cogs"
    preparation: str = Field(primary_key=True, foreign_key="preparations.id")
