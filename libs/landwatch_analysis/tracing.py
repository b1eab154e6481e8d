"""From pixels to polygons and back."""

import warnings

import cv2
import numpy as np
import rasterio.features
import shapely
from numpy.typing import NDArray
from rasterio.errors import NotGeoreferencedWarning
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.shapes import Shapes
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window

# rasterio means to hide this about its own scratch raster, in a way that fails between threads.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning, module="rasterio.features")


def trace(labels: NDArray[np.int32], window: Window, grid: Grid) -> tuple[Shapes, NDArray[np.intp]]:
    """The polygons of the non-zero labels, along the pixels' sides, and the label of each.

    Corners are whole multiples of the resolution, so polygons of two blocks meet exactly.
    """
    found = list(rasterio.features.shapes(labels, labels > 0)) if labels.any() else []
    rings = [ring for shape, _ in found for ring in shape["coordinates"]]
    corners = np.array([corner for ring in rings for corner in ring]).reshape(-1, 2)
    metres = (corners + window[:2]) * (grid.resolution_m, -grid.resolution_m)
    offsets = (
        np.cumsum([0, *map(len, rings)]),
        np.cumsum([0, *(len(shape["coordinates"]) for shape, _ in found)]),
    )
    polygons = shapely.from_ragged_array(shapely.GeometryType.POLYGON, metres, offsets)
    return polygons, np.array([label for _, label in found], np.intp)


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
