"""What the portal's API gives to its pages: the map, the queue and the dashboard."""

import datetime
from typing import Any

from pydantic import BaseModel

from landwatch_contracts.enums import EntryResult, Kind, Status, Verdict
from landwatch_contracts.resources import Grounds

Bounds = tuple[float, float, float, float]
"""West, south, east and north, in WGS 84."""


class MapSurvey(BaseModel):
    id: str
    name: str
    date: datetime.date | None
    bounds: Bounds
    version: str
    """Changes when its tiles do. Sent as a tile's `v`, it lets the browser keep the tile."""


class MapStyle(BaseModel):
    name: str
    label: str
    colour: str


class MapOverlay(BaseModel):
    name: str
    by_survey: bool
    version: str
    styles: list[MapStyle]


class MapInfo(BaseModel):
    bounds: Bounds | None
    surveys: list[MapSurvey]
    """Those in use, oldest first."""
    overlays: list[MapOverlay]


class Place(BaseModel):
    patch: str | None
    found: dict[str, dict[str, Any]]
    """For each overlay that has something there, the nearest thing's attributes."""


class QueueItem(BaseModel):
    id: str
    kind: Kind
    verdict: Verdict
    status: Status
    assignee: str | None
    area_m2: float
    patch: str | None
    after_date: datetime.date | None


class QueuePage(BaseModel):
    items: list[QueueItem]
    total: int | None
    """Given with the first page."""
    next: str | None
    """The `after` of the next page."""


class Event(BaseModel):
    what: str
    """`raised`, `note`, or the status that was given."""
    author: str
    at: datetime.datetime
    assignee: str | None = None
    grounds: Grounds | None = None
    text: str | None = None
    photos: list[str] = []


class Case(QueueItem, extra="allow"):
    """It has every property of the finding too."""

    site: str
    grounds: Grounds | None
    lon: float
    lat: float
    geometry: dict[str, Any]
    history: list[Event]


class SurveyFigures(BaseModel):
    id: str
    name: str
    date: datetime.date | None
    class_areas_m2: dict[str, float]
    transitions_m2: dict[str, dict[str, float]]
    findings: dict[Verdict, int]
    """Those that it raised or last changed."""
    field_lost_m2: float
    """The area of those that are `lost_field`, less the dismissed."""
    field_built_on_m2: float
    """Field that it shows as building, from the transitions."""


class Dashboard(BaseModel):
    counts: dict[Verdict, dict[Status, int]]
    kinds: dict[Kind, int]
    statuses_by_day: dict[datetime.date, dict[Status, int]]
    """How many findings had each status at the end of each day, in UTC, on which any changed."""
    surveys: list[SurveyFigures]
    class_colours: dict[str, str]
    entries: dict[EntryResult, int]
    agreement: float | None
    """The share of the register's entries that were seen which are confirmed."""
    register_offset_m: list[float] | None
    notes: list[str]
