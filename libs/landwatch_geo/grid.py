"""A site's metric grid, and its division into blocks."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import shapely
from affine import Affine
from shapely.geometry.base import BaseGeometry

from landwatch_geo.window import Window

WIDEST_SITE_DEGREES = 4.0
"""One UTM zone stays true to 0.5% in area this far beyond its first survey."""


class Block(NamedTuple):
    """A square of the grid, the unit of work."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{self.column}_{self.row}"

    @classmethod
    def parse(cls, name: str) -> Self:
        return cls(*map(int, name.split("_")))


@dataclass(frozen=True)
class Grid:
    """Square pixels in a UTM zone, counted from the zone's own origin.

    Nothing here depends on a survey's extent, so every survey of a site falls on the same pixels,
    whichever arrives first. UTM keeps areas true to 0.2% within a zone.
    """

    epsg: int
    resolution_m: float
    block_px: int = 1280
    halo_px: int = 96
    """The context that a block's image carries on each side, so that the model leaves no seams."""

    @classmethod
    def at(cls, longitude: float, latitude: float, resolution_m: float) -> Self:
        zone = int((longitude + 180) // 6) % 60 + 1
        return cls((32600 if latitude >= 0 else 32700) + zone, resolution_m)

    @property
    def crs(self) -> str:
        return f"EPSG:{self.epsg}"

    @property
    def pixel_m2(self) -> float:
        return self.resolution_m**2

    def transform(self, window: Window) -> Affine:
        """From the pixels of an array that covers `window` to metres."""
        size = self.resolution_m
        return Affine(size, 0, window.left * size, 0, -size, -window.top * size)

    def window_around(self, geometry: BaseGeometry) -> Window:
        """The smallest window that holds a geometry given in metres."""
        # Rounding keeps an edge that lies on a pixel's side from claiming the next pixel.
        west, south, east, north = (round(v / self.resolution_m, 4) for v in geometry.bounds)
        return Window(math.floor(west), math.floor(-north), math.ceil(east), math.ceil(-south))

    def outline(self, window: Window) -> shapely.Polygon:
        left, top, right, bottom = (v * self.resolution_m for v in window)
        return shapely.box(left, -bottom, right, -top)

    def window_of(self, block: Block) -> Window:
        left, top = block.column * self.block_px, block.row * self.block_px
        return Window(left, top, left + self.block_px, top + self.block_px)

    def blocks_in(self, window: Window) -> list[Block]:
        """The blocks that a window touches, in reading order."""
        size = self.block_px
        return [
            Block(column, row)
            for row in range(window.top // size, (window.bottom - 1) // size + 1)
            for column in range(window.left // size, (window.right - 1) // size + 1)
        ]

    def blocks_under(self, geometry: BaseGeometry) -> list[Block]:
        """The blocks that a geometry touches, so that a corridor does not pay for its bounds."""
        blocks = self.blocks_in(self.window_around(geometry))
        squares = [self.outline(self.window_of(block)) for block in blocks]
        return [blocks[i] for i in np.flatnonzero(shapely.intersects(geometry, squares))]
