"""One difference between two surveys, and the table that holds them between stages."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from geopandas import GeoDataFrame
from shapely.geometry.base import BaseGeometry

from landwatch_contracts.enums import Kind
from landwatch_geo.grid import Grid


class Change(NamedTuple):
    kind: Kind
    geometry: BaseGeometry
    confidence: float
    before_survey: str | None
    """None for what the register audit finds, which needs one survey only."""
    after_survey: str
    added_height_m: float = math.nan


def change_frame(changes: Iterable[Change], grid: Grid) -> GeoDataFrame:
    frame = GeoDataFrame(list(changes), columns=Change._fields, geometry="geometry", crs=grid.crs)
    frame["kind"] = [str(kind) for kind in frame["kind"]]
    return frame.astype({"confidence": float, "added_height_m": float})


def changes_in(frame: GeoDataFrame) -> list[Change]:
    rows = zip(*(frame[field].tolist() for field in Change._fields), strict=True)
    return [Change(Kind(kind), *rest) for kind, *rest in rows]
