"""Before and after pictures of a finding, with its outline, a scale and a north arrow."""

import math

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window
from landwatch_reports.mosaic import flattened, jpeg, mosaic

PICTURE_PX = 320
LEAST_VIEW_M = 40.0
"""Enough ground around a small finding to recognise the place."""
VIEW_PER_FINDING = 1.7

_WHITE, _BLACK, _YELLOW = (255, 255, 255), (20, 20, 20), (255, 232, 40)
_FRACTION_BITS = 4


def evidence_pictures(
    geometry: BaseGeometry, before: Blocks | None, after: Blocks, grid: Grid
) -> tuple[bytes | None, bytes]:
    """Two JPEGs of the same ground, north up. The geometry is in the grid's CRS.

    Memory stays that of one block, however large the finding is.
    """
    west, south, east, north = geometry.bounds
    side_m = max(LEAST_VIEW_M, VIEW_PER_FINDING * max(east - west, north - south))
    side = math.ceil(side_m / grid.resolution_m)
    left = round((west + east) / 2 / grid.resolution_m - side / 2)
    top = round(-(south + north) / 2 / grid.resolution_m - side / 2)
    window = Window(left, top, left + side, top + side)

    zoom = PICTURE_PX / side
    shown = geometry.buffer(1.5) if geometry.area == 0 else geometry
    rings = [
        (shapely.get_coordinates(ring) * (1, -1) / grid.resolution_m - (left, top)) * zoom - 0.5
        for ring in shapely.get_rings(shapely.get_parts(shown))
    ]

    def picture(blocks: Blocks) -> bytes:
        rgb = flattened(mosaic(blocks, grid, window, (PICTURE_PX, PICTURE_PX)))
        _draw_lines(rgb, rings, _YELLOW)
        _draw_scale(rgb, grid.resolution_m / zoom)
        return jpeg(rgb, 76)

    return None if before is None else picture(before), picture(after)


def round_length_m(most_m: float) -> int:
    """The longest scale bar of 1, 2 or 5 times a power of ten metres that fits."""
    power: int = 10 ** max(0, math.floor(math.log10(most_m)))
    return max((step * power for step in (2, 5) if step * power <= most_m), default=power)


def _draw_scale(rgb: NDArray[np.uint8], pixel_m: float) -> None:
    length_m = round_length_m(PICTURE_PX * pixel_m / 3)
    start, end, row = 12, 12 + length_m / pixel_m, PICTURE_PX - 12
    bar = [(start, row - 4), (start, row), (end, row), (end, row - 4)]
    column = PICTURE_PX - 16
    arrow = [(column, 44), (column, 28), (column - 4, 35), (column, 28), (column + 4, 35)]
    _draw_lines(rgb, [np.array(bar, float), np.array(arrow, float)], _WHITE)
    for text, (x, y) in ((f"{length_m} m", (start + 6, row - 6)), ("N", (column - 4, 22))):
        for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)):
            colour = _BLACK if dx or dy else _WHITE
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(rgb, text, (x + dx, y + dy), font, 0.45, colour, 1, cv2.LINE_AA)


def _draw_lines(
    rgb: NDArray[np.uint8], lines: list[NDArray[np.float64]], colour: tuple[int, int, int]
) -> None:
    """With a dark casing, so that they show on any ground."""
    fixed = [(line * 2**_FRACTION_BITS).round().astype(np.int32) for line in lines]
    cv2.polylines(rgb, fixed, False, _BLACK, 2, cv2.LINE_AA, _FRACTION_BITS)
    cv2.polylines(rgb, fixed, False, colour, 1, cv2.LINE_AA, _FRACTION_BITS)
