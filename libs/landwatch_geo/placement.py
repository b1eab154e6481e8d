"""Where an image's pixels lie on the Earth."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.transform import GCPTransformer

from landwatch_geo.crs import GEOD, WGS84, transformer

Points = NDArray[np.float64]
"""One row of x and y for each point."""


@dataclass(frozen=True)
class Placement:
    """Pixel coordinates are column and row, with whole numbers at the pixels' corners."""

    width: int
    height: int
    crs: str
    transform: Affine
    gcps: tuple[Any, ...] = ()
    """Ground control points, which take the place of `transform`."""

    def to_ground(self, pixels: Points, crs: str) -> Points:
        if self.gcps:
            with GCPTransformer(self.gcps) as fit:
                xs, ys = fit.xy(pixels[:, 1], pixels[:, 0], offset="ul")
        else:
            xs, ys = apply(self.transform, pixels).T
        return np.column_stack(transformer(self.crs, crs).transform(xs, ys))

    def to_pixels(self, points: Points, crs: str) -> Points:
        xs, ys = transformer(crs, self.crs).transform(*points.T)
        if not self.gcps:
            return apply(~self.transform, np.column_stack([xs, ys]))
        with GCPTransformer(self.gcps) as fit:
            return np.column_stack(fit.rowcol(xs, ys, op=np.positive)[::-1])

    def outline(self, crs: str = WGS84) -> shapely.Polygon:
        frame = shapely.box(0, 0, self.width, self.height)
        ring = shapely.get_coordinates(frame.segmentize(max(self.width, self.height) / 8))
        return shapely.Polygon(self.to_ground(ring, crs))

    @cached_property
    def pixel_m(self) -> tuple[float, float]:
        """The true width and height of the central pixel. Not finite if it is off the Earth."""
        steps = np.array([[0, 0], [1, 0], [0, 1]]) + np.array([self.width, self.height]) / 2
        here, *neighbours = self.to_ground(steps, WGS84)
        across, down = (float(GEOD.inv(*here, *there)[2]) for there in neighbours)
        return across, down

    @property
    def resolution_m(self) -> float:
        return math.sqrt(math.prod(self.pixel_m))


def apply(transform: Affine, points: Points) -> Points:
    a, b, c, d, e, f = transform[:6]
    xs, ys = points.T
    return np.column_stack([a * xs + b * ys + c, d * xs + e * ys + f])
