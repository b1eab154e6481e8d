"""Any number of outlines, held ready to be drawn or pointed at."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

Rows = NDArray[np.intp]
_serials = itertools.count()


class Shapes:
    """A frame in Web Mercator. Its `style` column names a style, and the rest describes the row."""

    def __init__(self, frame: GeoDataFrame, styles: Sequence[str]) -> None:
        frame = frame[~(frame.geometry.isna() | frame.is_empty)].to_crs(3857)
        self.serial = next(_serials)
        self.table = frame.drop(columns=frame.geometry.name).reset_index(drop=True)
        self.geometries: NDArray[Any] = frame.geometry.to_numpy()
        self.styles: Rows = np.array(list(map(list(styles).index, frame["style"])), np.intp)
        self._west, self._south, self._east, self._north = shapely.bounds(self.geometries).T.copy()
        self.centres = np.column_stack([self._west + self._east, self._south + self._north]) / 2
        self.sizes_m = np.maximum(self._east - self._west, self._north - self._south)

    def __len__(self) -> int:
        return len(self.geometries)

    def within(self, west: float, south: float, east: float, north: float) -> Rows:
        """By their bounds. One pass over a million takes milliseconds, so there is no index."""
        across = (self._east >= west) & (self._west <= east)
        return np.flatnonzero(across & (self._north >= south) & (self._south <= north))

    def near(self, x: float, y: float, reach_m: float) -> Rows:
        """The nearest first, and of those under the point the smallest."""
        rows = self.within(x - reach_m, y - reach_m, x + reach_m, y + reach_m)
        distances = shapely.distance(self.geometries[rows], shapely.Point(x, y))
        order = np.lexsort((self.sizes_m[rows], distances))
        return np.asarray(rows[order[distances[order] <= reach_m]])

    def describe(self, row: int) -> dict[str, Any]:
        record = self.table.iloc[[row]].astype(object)
        return dict(record.where(record.notna(), None).to_dict("records")[0])
