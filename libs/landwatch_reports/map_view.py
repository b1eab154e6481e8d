"""The frame that all of a report's maps share, and things drawn into it."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import rasterio.features
import shapely
from affine import Affine
from numpy.typing import NDArray
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from landwatch_geo.grid import Grid
from landwatch_geo.window import Window
from landwatch_reports.evidence import round_length_m

LONGEST_SIDE_PX = 1280
ASPECTS = 0.8, 3.0
"""The least and most width per height. A corridor gets margins, so that it still fills a page."""


@dataclass(frozen=True)
class MapView:
    grid: Grid
    window: Window
    width: int
    height: int

    @classmethod
    def around(cls, ground: BaseGeometry, grid: Grid) -> Self:
        left, top, right, bottom = grid.window_around(ground)
        across = math.ceil(max(0, (bottom - top) * ASPECTS[0] - (right - left)) / 2)
        down = math.ceil(max(0, (right - left) / ASPECTS[1] - (bottom - top)) / 2)
        window = Window(left - across, top - down, right + across, bottom + down)
        height, width = (round(side * LONGEST_SIDE_PX / max(window.shape)) for side in window.shape)
        return cls(grid, window, width, height)

    @property
    def pixel_m(self) -> float:
        return self.window.shape[1] * self.grid.resolution_m / self.width

    @property
    def ground(self) -> shapely.Polygon:
        return self.grid.outline(self.window)

    @property
    def transform(self) -> Affine:
        """From the map's pixels to the grid's metres."""
        rows, columns = self.window.shape
        scale = Affine.scale(columns / self.width, rows / self.height)
        return self.grid.transform(self.window) @ scale

    @property
    def scale_bar(self) -> tuple[int, float]:
        """Its length in metres, and in per cent of the map's width."""
        width_m = self.width * self.pixel_m
        length_m = round_length_m(width_m / 4)
        return length_m, round(100 * length_m / width_m, 2)

    def to_pixels(self, geometries: Any) -> Any:
        a, _, c, _, e, f = (~self.transform)[:6]
        return shapely.transform(geometries, lambda points: points * (a, e) + (c, f))

    def paths(self, geometries: Sequence[BaseGeometry]) -> list[str]:
        """SVG path data for each polygon, with no more vertices than the map can show."""
        in_pixels = self.to_pixels(np.asarray(geometries, object))
        return [_path(each) for each in shapely.simplify(in_pixels, 0.4)]

    def mask(self, geometries: Sequence[BaseGeometry]) -> NDArray[np.bool_]:
        drawn = np.zeros((self.height, self.width), np.uint8)
        if shapes := [each for each in geometries if not each.is_empty]:
            rasterio.features.rasterize(shapes, out=drawn, transform=self.transform)
        return drawn.astype(bool)


def trace(mask: NDArray[np.bool_]) -> str:
    """SVG path data for a mask. Going by way of pixels bounds it, however detailed a layer is."""
    if not mask.any():
        return ""
    coarse = rasterio.features.sieve(mask.astype(np.uint8), 40)
    outlines = [shape(each) for each, _ in rasterio.features.shapes(coarse, coarse > 0)]
    return "".join(_path(each.simplify(1.1)) for each in outlines)


def data_url(picture: bytes, kind: str = "jpeg") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def _path(in_pixels: BaseGeometry) -> str:
    shown = in_pixels if in_pixels.area else in_pixels.buffer(2, quad_segs=2)
    rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shown)))
    return "".join(
        "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring[:-1].tolist()) + "Z" for ring in rings
    )
