"""Keeps a huge survey from starving a small one.

Whole surveys are worked on in two lanes, of which large ones may take only one. Blocks go on the
bus a window at a time, so the queue is short and every survey has its share of it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import col, func, select

from landwatch_platform.errors import NotYetError
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.work import Work

SURVEY_LANES = 2
TURN_S = 1

_large_lanes = {"findings": threading.Lock(), "display": threading.Lock()}


@contextmanager
def lane_for(
    work: Work, site: str, survey: str | None = None, purpose: str = "findings"
) -> Iterator[None]:
    """For work on one survey, or on a site, which is as large as its largest."""
    sizes = select(func.max(func.ST_Area(func.geography(Survey.outline))))
    chosen = col(Survey.id) == survey if survey else col(Survey.site) == site
    area_m2 = work.session.exec(sizes.where(chosen)).one() or 0
    if area_m2 <= work.settings.large_survey_km2 * 1e6:
        yield
        return
    if not _large_lanes[purpose].acquire(blocking=False):
        raise NotYetError(TURN_S)
    try:
        yield
    finally:
        _large_lanes[purpose].release()
