"""A survey as the stages after segmentation see it."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

from geopandas import GeoDataFrame
from shapely.geometry.base import BaseGeometry

from landwatch_geo.alignment import Alignment
from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Grid
from landwatch_geo.quality import Quality


@dataclass(frozen=True)
class MappedSurvey:
    """Geometries are in the grid's CRS. The rasters are read a block at a time, when needed."""

    id: str
    name: str
    """What to call it in front of people: the name of its first file."""
    date: datetime.date | None
    """None if nobody said when it was flown."""
    grid: Grid
    coverage: BaseGeometry
    """The ground that it saw."""
    quality: Quality
    alignment: Alignment
    image: Blocks
    cover: Blocks
    heights: Blocks
    """Empty without a surface model."""
    read_footprints: Callable[[], GeoDataFrame]
    """Called when they are needed, as a long history of them would not fit in memory."""

    @property
    def footprints(self) -> GeoDataFrame:
        """With `area_m2` and `confidence`."""
        return self.read_footprints()
