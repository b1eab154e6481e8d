"""The `bbox`, `datetime` and `limit` that both standards share."""

import datetime
import math
from typing import Annotated, Any, NamedTuple

import shapely
from pydantic import AfterValidator, BaseModel, Field

MOST_ITEMS = 10_000


class Period(NamedTuple):
    """In UTC days, both included. A survey is known only to its day, and takes up all of it."""

    first: datetime.date = datetime.date.min
    last: datetime.date = datetime.date.max

    def holds(self, day: datetime.date | None) -> bool:
        """The standard has whatever is undated match every period."""
        return day is None or self.first <= day <= self.last


def read_period(text: str) -> Period:
    start, slash, end = text.partition("/")
    if not slash:
        return Period(_day(start), _day(start))
    first = datetime.date.min if start in ("", "..") else _day(start)
    last = datetime.date.max if end in ("", "..") else _day(end)
    if first > last:
        raise ValueError("the period ends before it starts")
    return Period(first, last)


def read_box(text: str) -> shapely.Geometry:
    """Two boxes if it crosses the antimeridian. Heights are ignored."""
    numbers = [float(part) for part in text.split(",")]
    if len(numbers) not in (4, 6) or not all(map(math.isfinite, numbers)):
        raise ValueError("give west,south,east,north in degrees")
    half = len(numbers) // 2
    west, east = (min(max(x, -180), 180) for x in (numbers[0], numbers[half]))
    south, north = numbers[1], numbers[half + 1]
    if south > north:
        raise ValueError("south lies north of north")
    south, north = (min(max(y, -90), 90) for y in (south, north))
    spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
    # As a hull, a box with no width or height is a valid line or point.
    return shapely.union_all([shapely.box(w, south, e, north).convex_hull for w, e in spans])


def _day(text: str) -> datetime.date:
    try:
        # A + that was not escaped arrives as a space.
        moment = datetime.datetime.fromisoformat(text.upper().replace(" ", "+"))
        return (moment.astimezone(datetime.UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        raise ValueError("give a time such as 2026-03-01T00:00:00Z, or two parted by /") from None


def _checked_by(read: Any) -> AfterValidator:
    def check(text: str | None) -> str | None:
        if text is not None:
            read(text)
        return text

    return AfterValidator(check)


class Search(BaseModel):
    bbox: Annotated[str | None, _checked_by(read_box)] = None
    """West, south, east and north, in degrees."""
    datetime: Annotated[str | None, _checked_by(read_period)] = None
    limit: Annotated[int, Field(ge=1), AfterValidator(lambda n: min(n, MOST_ITEMS))] = 100
    after: str = Field("", max_length=100, pattern="^[0-9A-Za-z_.-]*$")
    """The id that the page before ended with."""

    @property
    def box(self) -> shapely.Geometry | None:
        return None if self.bbox is None else read_box(self.bbox)

    @property
    def period(self) -> Period:
        return Period() if self.datetime is None else read_period(self.datetime)
