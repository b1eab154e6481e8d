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
    left, top, right, _ = window = evidence_window(geometry, grid)
    zoom = PICTURE_PX / (right - left)
    shown = geometry.buffer(1.5) if geometry.area == 0 else geometry
    rings = [
        (shapely.get_coordinates(ring) * (1, -1) / grid.resolution_m - (left, top)) * zoom - 0.5
        for ring in shapely.get_rings(shapely.get_parts(shown))
    ]

    def picture(blocks: Blocks) -> bytes:
        rgb = flattened(mosaic(blocks, grid, window, (PICTURE_PX, PICTURE_PX)))
        _draw_outline(rgb, rings)
        _draw_scale(rgb, grid.resolution_m / zoom)
        return jpeg(rgb, 76)

    return None if before is None else picture(before), picture(after)


def evidence_window(geometry: BaseGeometry, grid: Grid, times: float = 1) -> Window:
    """The square of ground that a finding's pictures show, or one so many times as wide."""
    west, south, east, north = geometry.bounds
    side_m = times * max(LEAST_VIEW_M, VIEW_PER_FINDING * max(east - west, north - south))
    side = math.ceil(side_m / grid.resolution_m)
    left = round((west + east) / 2 / grid.resolution_m - side / 2)
    top = round(-(south + north) / 2 / grid.resolution_m - side / 2)
    return Window(left, top, left + side, top + side)


def round_length_m(most_m: float) -> int:
    """The longest scale bar of 1, 2 or 5 times a power of ten metres that fits."""
    power: int = 10 ** max(0, math.floor(math.log10(most_m)))
    return max((step * power for step in (2, 5) if step * power <= most_m), default=power)


def _draw_outline(rgb: NDArray[np.uint8], rings: list[NDArray[np.float64]]) -> None:
    """Over a darker casing, so that it shows on any ground."""
    fixed = [(ring * 2**_FRACTION_BITS).round().astype(np.int32) for ring in rings]
    cased = cv2.polylines(rgb.copy(), fixed, False, _BLACK, 3, cv2.LINE_AA, _FRACTION_BITS)
    cv2.addWeighted(rgb, 0.65, cased, 0.35, 0, rgb)
    cv2.polylines(rgb, fixed, False, _YELLOW, 2, cv2.LINE_AA, _FRACTION_BITS)


def _draw_scale(rgb: NDArray[np.uint8], pixel_m: float) -> None:
    """A dark strip along the foot, with a scale bar and a north arrow."""
    strip = rgb[-22:]
    strip //= 3
    length_m = round_length_m(PICTURE_PX * pixel_m / 3)
    end = 8 + round(length_m / pixel_m)
    strip[12:15, 8:end] = strip[7:15, 8:10] = strip[7:15, end - 2 : end] = _WHITE
    arrow = np.array([(0, 3), (5, 18), (0, 14), (-5, 18)]) + np.array([PICTURE_PX - 12, 0])
    cv2.fillPoly(strip, [arrow], _WHITE, cv2.LINE_AA)
    for text, left in ((f"{length_m} m", end + 6), ("N", PICTURE_PX - 32)):
        cv2.putText(strip, text, (left, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _WHITE, 1, cv2.LINE_AA)
