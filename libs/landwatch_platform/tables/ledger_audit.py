"""Findings, and what the audit says of the register."""

import datetime
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field

from landwatch_platform.tables.columns import Row, document, moment, optional_moment, wgs84


class Audit(Row, table=True):
    """What a site's findings were last made from."""

    __tablename__ = "audits"
    site: str = Field(primary_key=True)
    id: str
    timeline: dict[str, Any] = document()
    layers: dict[str, int] = document()
    """The number of each kind's version."""
    register_offset_m: list[float] | None = document(nullable=True)
    """East and north. None if no register was audited."""
    notes: list[str] = document()
    seconds: float
    judged_at: datetime.datetime = moment()
    """When findings were last written, which a reopened one causes with nothing else changed."""


class Finding(Row, table=True):
    __tablename__ = "findings"
    __table_args__ = (Index("ix_findings_site_rank", "site", "rank"),)
    id: str = Field(primary_key=True)
    site: str
    rank: int
    """Its place in the site, most urgent first."""
    kind: str
    verdict: str
    area_m2: float
    properties: dict[str, Any] = document()
    """Every column that the audit gives, the above too."""
    geometry: Any = wgs84()
    alerted_verdict: str | None = None
    alerted_area_m2: float | None = None
    created_at: datetime.datetime = moment()
    withdrawn_at: datetime.datetime | None = optional_moment()
    reopened_after: int = 0
    """Reviews up to this number no longer count: it was resolved, and then grew."""


class RegisterEntry(Row, table=True):
    __tablename__ = "register_entries"
    site: str = Field(primary_key=True)
    register_id: str = Field(primary_key=True)
    result: str
    iou: float | None = None
    survey: str | None = None
    date: datetime.date | None = None
    geometry: Any = wgs84()


class Alert(Row, table=True):
    """The findings to tell of after one audit, as they were then."""

    __tablename__ = "alerts"
    id: str = Field(primary_key=True)
    site: str
    features: list[dict[str, Any]] = document()
    created_at: datetime.datetime = moment()
