"""A file averaged down to about a grid's resolution, still in its own rows and columns.

Its last band is a weight, which says how much of a pixel has data, and the other bands are
multiplied by it. Sums and averages of such pixels come out right at the edge of the data, which
keeps away dark fringes and the seams between tiles.
"""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.grid import Grid
from landwatch_geo.placement import Points
from landwatch_geo.shelf import Shelf, Shelved
from landwatch_geo.source import Source
from landwatch_geo.window import Window

FULL = 200
"""The weight of a whole pixel. It leaves room in a byte for cubic interpolation to overshoot."""
LEAST_RATIO = 1.45
"""Reduced pixels to a grid pixel. With fewer, where their sides happened to fall would show."""
WIDEST_PX = 1100


class Reduced:
    def __init__(self, source: Source, grid: Grid, shelf: Shelf) -> None:
        self.source, self.grid, self.shelf = source, grid, shelf
        placement = source.placement
        steps = np.divide(source.window[2:], 2) + np.array([[0, 0], [1, 0], [0, 1]])
        middle, *neighbours = placement.to_ground(steps, grid.crs)
        ratios = grid.resolution_m / np.linalg.norm(neighbours - middle, axis=1)
        if (corner := _shared_corner(source, grid, ratios)) is not None:
            factor = np.round(ratios)
        else:  # Counted from the CRS's origin, so that the tiles of a mosaic are reduced as one.
            corner = np.floor(np.add(~placement.transform @ (0, 0), 0.25))
            factor = np.maximum(np.floor(ratios / LEAST_RATIO), 1)
        self.factor = factor.astype(int)
        """The file's columns and rows in one reduced pixel."""
        self.ratios = ratios / factor
        """Reduced columns and rows to a pixel of the grid."""
        self._pad = (-corner % factor).astype(int)
        self.window = self.covering(source.window)
        self.dtype, self.bands = ("uint8", 4) if source.metres is None else ("float32", 2)
        self.pieces: list[tuple[Window, Shelved]] = []
        """Those that hold data. Neighbours may overlap by a pixel, each with its share of it."""

    def covering(self, piece: Window) -> Window:
        """The reduced pixels that some of the file's pixels fall in."""
        start = (piece[:2] + self._pad) // self.factor
        end = -(-(piece[2:] + self._pad) // self.factor)
        return Window(*start.tolist(), *end.tolist())

    def beneath(self, window: Window) -> Window:
        """The file's pixels under reduced ones, some of which may lie outside the file."""
        return Window(*(np.reshape(window, (2, 2)) * self.factor - self._pad).ravel().tolist())

    def add(self, window: Window, pixels: NDArray[Any]) -> None:
        """Wide pieces are cut up, so that no block has to fetch a whole strip."""
        for left in range(window.left, window.right, WIDEST_PX):
            part = window._replace(left=left, right=min(left + WIDEST_PX, window.right))
            self.pieces.append((part, self.shelf.put(pixels[part.within(window)])))

    def read(self, window: Window) -> NDArray[Any]:
        """A copy of any window, once all pieces have been added."""
        pixels = np.zeros((*window.shape, self.bands), self.dtype)
        near = (self._bounds[:, :2] < window[2:]) & (self._bounds[:, 2:] > window[:2])
        for index in np.flatnonzero(near.all(axis=1)):
            piece, shelved = self.pieces[index]
            if part := piece.overlap(window):
                total = pixels[part.within(window)]
                cv2.add(total, self.shelf.get(shelved)[part.within(piece)], total)
        return pixels

    @cached_property
    def _bounds(self) -> NDArray[np.int64]:
        return np.array([window for window, _ in self.pieces])

    def to_pixels(self, points: Points) -> Points:
        pixels = self.source.placement.to_pixels(points, self.grid.crs)
        return np.asarray((pixels + self._pad) / self.factor)

    def to_ground(self, pixels: Points) -> Points:
        return self.source.placement.to_ground(pixels * self.factor - self._pad, self.grid.crs)


def true_colours(weighted: NDArray[Any]) -> NDArray[Any]:
    weight = cv2.cvtColor(cv2.extractChannel(weighted, 3), cv2.COLOR_GRAY2RGB)
    return cv2.divide(cv2.cvtColor(weighted, cv2.COLOR_RGBA2RGB), weight, scale=FULL)


def _shared_corner(source: Source, grid: Grid, ratios: Points) -> Points | None:
    """A corner of a grid pixel in the file, if all of them lie on corners of the file's pixels."""
    ends = source.placement.to_ground(np.reshape(source.window, (2, 2)).astype(float), grid.crs)
    corners = np.round(ends / grid.resolution_m) * grid.resolution_m
    pixels = source.placement.to_pixels(corners, grid.crs)
    whole = np.abs(pixels - pixels.round()).max() < 0.02 and np.allclose(ratios, ratios.round())
    return pixels[0].round() if whole else None
