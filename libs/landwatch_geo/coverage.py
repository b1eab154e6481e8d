"""The ground that a survey saw."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Grid
from landwatch_geo.raster import Raster

TOLERANCE_M = 0.5
SPECK_M2 = 4.0
"""Holes and islands smaller than this are left out."""


def trace_coverage(image: Blocks, grid: Grid) -> BaseGeometry:
    """Polygons in the grid's CRS, good to about half a metre. The blocks may carry a halo."""
    pieces = [
        piece
        for block, raster in image.items()
        if (core := raster.cropped(grid.window_of(block)))
        for piece in _trace(core, SPECK_M2 / grid.pixel_m2)
    ]
    # The pieces are in whole pixels, so those of neighbouring blocks meet exactly.
    joined = shapely.union_all(pieces).simplify(TOLERANCE_M / grid.resolution_m)
    scale = np.array([grid.resolution_m, -grid.resolution_m])
    return shapely.make_valid(shapely.transform(joined, lambda points: points * scale))


def _trace(raster: Raster, speck_px: float) -> list[BaseGeometry]:
    valid = raster.valid
    if valid.all():
        return [shapely.box(*raster.window)]
    # OpenCV traces the centres of pixels, so hand it the corners that touch a valid pixel.
    corners = cv2.dilate(np.pad(valid.view(np.uint8), (0, 1)), np.ones((2, 2), np.uint8))
    rings, family = cv2.findContours(
        corners, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=raster.window[:2]
    )
    kept = [index for index, ring in enumerate(rings) if cv2.contourArea(ring) >= speck_px]
    holes: dict[int, list[np.ndarray]] = {}
    for index in kept:
        holes.setdefault(family[0, index, 3], []).append(rings[index][:, 0])
    shells = [index for index in kept if family[0, index, 3] < 0]
    return [shapely.Polygon(rings[index][:, 0], holes.get(index)).buffer(0) for index in shells]
