"""STAC's item search, whose parameters come as a query or as a body."""

import json
from typing import Any

import shapely
from pydantic import field_validator, model_validator
from shapely.geometry import shape

from landwatch_platform.work import Work
from landwatch_portal.access import Caller
from landwatch_portal.gis.answers import Links, Page
from landwatch_portal.gis.catalogue import flights
from landwatch_portal.gis.query import Search
from landwatch_portal.gis.stac_items import items_of


class ItemSearch(Search):
    """As a query has it: lists parted by commas, and `intersects` as GeoJSON text."""

    collections: str | None = None
    ids: str | None = None
    intersects: str | None = None

    @field_validator("bbox", "collections", "ids", "intersects", mode="before")
    @classmethod
    def _as_in_a_query(cls, value: Any) -> Any:
        if isinstance(value, list):
            return ",".join(map(str, value)) or None
        return json.dumps(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _has_one_place(self) -> "ItemSearch":
        if self.intersects is not None and (self.bbox is not None or self.ground is None):
            raise ValueError("give either bbox, or a valid GeoJSON geometry as intersects")
        return self

    @property
    def ground(self) -> shapely.Geometry | None:
        if self.intersects is None:
            return self.box
        try:  # GEOS's own reader has no limit on nesting.
            given = shape(json.loads(self.intersects))
        except Exception:  # Malformed GeoJSON raises errors of every type.
            return None
        return given if given.is_valid else None


def search_items(
    work: Work, caller: Caller, search: ItemSearch, links: Links, site: str | None = None
) -> Page:
    """Newest first. An undated survey matches every period."""
    ground, period = search.ground, search.period
    found = [
        flight
        for flight in flights(work, caller, site)[::-1]
        if period.holds(flight.step.date)
        and _is_among(flight.site, search.collections)
        and _is_among(flight.step.survey, search.ids)
        and (ground is None or ground.intersects(flight.outline))
    ]
    found.sort(key=lambda flight: str(flight.step.date or ""), reverse=True)
    ids = [flight.step.survey for flight in found]
    start = ids.index(search.after) + 1 if search.after in ids else 0
    return Page(items_of(work, found[start : start + search.limit + 1], links), len(found))


def _is_among(name: str, names: str | None) -> bool:
    """Not by splitting, since a site's name may have a comma in it."""
    return not names or f",{name}," in f",{names},"
