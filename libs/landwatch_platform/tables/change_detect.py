"""Surveys joined, put in order and compared."""

from typing import Any

from sqlmodel import Field

from landwatch_platform.tables.columns import Row, document


class JoinedMapping(Row, table=True):
    """A mapping whose footprints are whole, and in the bucket."""

    __tablename__ = "joined_mappings"
    mapping: str = Field(primary_key=True, foreign_key="mappings.id")
    footprints: int
    seconds: float


class Comparison(Row, table=True):
    """A survey against one particular run of earlier ones. Its changes are in the bucket."""

    __tablename__ = "comparisons"
    id: str = Field(primary_key=True)
    mapping: str = Field(foreign_key="mappings.id")
    summary: dict[str, Any] = document()
    seconds: float


class CurrentTimeline(Row, table=True):
    __tablename__ = "timelines"
    site: str = Field(primary_key=True)
    timeline: dict[str, Any] = document()
