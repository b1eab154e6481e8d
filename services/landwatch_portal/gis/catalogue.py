"""The surveys in use at the sites that a caller reaches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import shapely
from sqlalchemy import ColumnElement, func, true
from sqlmodel import col, select

from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.timeline import Step, Timeline
from landwatch_platform.work import Work
from landwatch_portal.access import Caller
from landwatch_portal.gis.answers import Document

SHIFT_DEGREES = 0.0005
"""More than aligning can have moved a survey's contents from its outline."""


class Flight(NamedTuple):
    site: str
    step: Step
    outline: shapely.Geometry


def within_reach(caller: Caller, site_column: Any, site: str | None) -> ColumnElement[bool]:
    reached = true() if caller.sites is None else col(site_column).in_(caller.sites)
    return reached if site is None else reached & (col(site_column) == site)


def flights(work: Work, caller: Caller, site: str | None = None) -> list[Flight]:
    """By site, and then oldest first."""
    audited = select(Audit.site, Audit.timeline).where(within_reach(caller, Audit.site, site))
    timelines = work.session.exec(audited.order_by(Audit.site)).all()
    drawn = select(Survey.id, func.ST_AsBinary(Survey.outline))
    outlines = dict(work.session.exec(drawn.where(within_reach(caller, Survey.site, site))).all())
    return [
        Flight(name, step, shapely.from_wkb(outlines[step.survey]))
        for name, timeline in timelines
        for step in Timeline.model_validate(timeline).steps
    ]


def extent_of(flown: Sequence[Flight]) -> Document:
    west, south, east, north = shapely.total_bounds([each.outline for each in flown]).tolist()
    box = [west - SHIFT_DEGREES, south - SHIFT_DEGREES, east + SHIFT_DEGREES, north + SHIFT_DEGREES]
    days = [each.step.date for each in flown if each.step.date]
    interval = [f"{min(days)}T00:00:00Z", f"{max(days)}T23:59:59Z"] if days else [None, None]
    return {"spatial": {"bbox": [box]}, "temporal": {"interval": [interval]}}
