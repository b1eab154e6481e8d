"""Turns a register into labels, which train a model and score it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from rasterio.features import rasterize
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.register_offset import estimate_offset
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.site_layers import on_grid
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.window import Window
from landwatch_models.labels import NOT_ROOF, ROOF, SEAM

REACH_M = 60.0
"""A register says that there is no building only this far around the hull of its entries."""
POINT_M = 15.0
"""Ground this near to an entry that has no outline is unlabelled."""


def burn(
    shapes: Shapes, values: NDArray[np.int32], window: Window, grid: Grid
) -> NDArray[np.int32]:
    """The value of the last shape over each pixel's centre, or 0."""
    near = shapely.intersects(shapely.envelope(shapes), grid.outline(window))
    pixels = np.zeros(window.shape, np.int32)
    if near.any():
        pairs = zip(shapes[near], values[near].tolist(), strict=True)
        rasterize(pairs, out=pixels, transform=grid.transform(window))
    return pixels


@dataclass(frozen=True)
class RegisterLabels:
    roofs: Shapes
    known: BaseGeometry
    """The ground of which the register says something."""
    offset_m: tuple[float, float]
    grid: Grid

    @classmethod
    def fitted(cls, register: Layer, footprints: Shapes, ground: BaseGeometry, grid: Grid) -> Self:
        """The register is first moved onto the footprints, or a model would learn its offset."""
        entries = on_grid(register, ground, grid).geometry.to_numpy()
        offset = estimate_offset(entries, footprints)
        entries = shapely.transform(entries, lambda points: points - offset)
        outlined = shapely.area(entries) > 0
        hull = shapely.convex_hull(shapely.geometrycollections(entries[outlined]))
        unknown = shapely.union_all(shapely.buffer(entries[~outlined], POINT_M))
        return cls(entries[outlined], hull.buffer(REACH_M).difference(unknown), offset, grid)

    def label(self, window: Window) -> NDArray[np.uint8]:
        numbers = np.arange(1, len(self.roofs) + 1, dtype=np.int32)
        roofs = burn(self.roofs, numbers, window, self.grid).astype(np.float32)
        label = np.where(roofs > 0, ROOF, NOT_ROOF).astype(np.uint8)
        label[(roofs > 0) & (cv2.dilate(roofs, np.ones((3, 3))) > roofs)] |= SEAM
        label[burn(np.array([self.known]), np.int32([1]), window, self.grid) == 0] = 0  # type: ignore[arg-type]
        return label
