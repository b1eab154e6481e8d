"""From pixels to polygons and back."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.regions import Region
from landwatch_analysis.shapes import Shapes
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window


def trace(regions: Sequence[Region], window: Window, grid: Grid) -> tuple[Shapes, NDArray[np.intp]]:
    """The polygons of the regions, along the pixels' sides, and the index of each one's region.

    Corners are whole multiples of the resolution, so polygons of two blocks meet exactly.
    """
    found = [(i, rings) for i, region in enumerate(regions) for rings in _doubled_rings(region)]
    if not found:
        return np.empty(0, object), np.empty(0, np.intp)
    rings = [ring for _, polygon in found for ring in polygon]
    closed = shapely.linearrings(
        (np.concatenate(rings)[:, 0] + 1) // 2,
        indices=np.repeat(np.arange(len(rings)), [len(ring) for ring in rings]),
    )
    polygon_of_ring = np.repeat(np.arange(len(found)), [len(polygon) for _, polygon in found])
    polygons = shapely.remove_repeated_points(shapely.polygons(closed, indices=polygon_of_ring))
    pinched = ~shapely.is_valid(polygons)  # Where two pixels meet only at a corner.
    polygons[pinched] = shapely.make_valid(polygons[pinched], method="structure")
    parts, index = shapely.get_parts(polygons, return_index=True)
    scale = grid.resolution_m, -grid.resolution_m
    metres = shapely.transform(parts, lambda corners: (corners + window[:2]) * scale)
    return metres, np.array([i for i, _ in found], np.intp)[index]


def _doubled_rings(region: Region) -> list[list[np.ndarray]]:
    """OpenCV follows pixels' centres. At twice the size, those are each nearest to one corner."""
    doubled = cv2.resize(region.mask.view(np.uint8), None, None, 2, 2, cv2.INTER_NEAREST)
    corner = [2 * int(side.start) for side in region.box[::-1]]
    rings, family = cv2.findContours(
        doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=corner
    )
    polygons: dict[int, list[np.ndarray]] = {}
    for index, shell in enumerate(family[0, :, 3].tolist()):  # A shell comes before its holes.
        polygons.setdefault(index if shell < 0 else shell, []).append(rings[index])
    return list(polygons.values())


def in_pixels(rings: Shapes, window: Window, grid: Grid) -> list[NDArray[np.float64]]:
    """Each ring's corners as columns and rows, from the window's own corner."""
    corners = shapely.get_coordinates(rings) / (grid.resolution_m, -grid.resolution_m) - window[:2]
    return np.split(corners, np.cumsum(shapely.get_num_coordinates(rings)))[:-1]


def mask_of(geometry: BaseGeometry, window: Window, grid: Grid) -> NDArray[np.bool_]:
    """The pixels of a window that a polygon covers."""
    fraction_bits = 4
    rings = in_pixels(shapely.get_rings(shapely.get_parts(geometry)), window, grid)
    mask = np.zeros(window.shape, np.uint8)
    fixed = [np.rint((ring - 0.5) * 2**fraction_bits).astype(np.int32) for ring in rings]
    cv2.fillPoly(mask, fixed, (1,), shift=fraction_bits)
    return mask.view(bool)
