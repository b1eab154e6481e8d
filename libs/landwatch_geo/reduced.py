"""A file averaged down to about a grid's resolution, still in its own rows and columns.

Its last band is a weight, which says how much of a pixel has data, and the other bands are
multiplied by it. Sums and averages of such pixels come out right at the edge of the data, which
keeps away dark fringes and the seams between tiles.
"""

import math
import threading
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.grid import Grid
from landwatch_geo.placement import Points
from landwatch_geo.source import Source
from landwatch_geo.window import Window

FULL = 200
"""The weight of a whole pixel. It leaves room in a byte for cubic interpolation to overshoot."""


class Reduced:
    def __init__(self, source: Source, grid: Grid) -> None:
        self.source, self.grid = source, grid
        placement = source.placement
        size = np.array([placement.width, placement.height])
        steps = size / 2 + np.array([[0, 0], [1, 0], [0, 1]])
        middle, *neighbours = placement.to_ground(steps, grid.crs)
        ratios = grid.resolution_m / np.linalg.norm(neighbours - middle, axis=1)
        self.factor = np.maximum(np.floor(ratios + 0.01), 1).astype(int)
        """The file's columns and rows in one reduced pixel."""
        self.ratio = float((ratios / self.factor).max())
        """Reduced pixels to a pixel of the grid."""
        # Where a file is already in the grid's CRS, this makes its reduced pixels the grid's own.
        corner = np.round(middle / grid.resolution_m) * grid.resolution_m
        phase = np.round(placement.to_pixels(corner[None], grid.crs)[0]).astype(int)
        self._pad = -phase % self.factor
        self.window = self.covering(source.window)
        self.filled: list[Window] = []
        """The parts that hold data."""
        self.dtype, self.bands = ("uint8", 4) if source.metres is None else ("float32", 2)
        self.spill: Path | None = None
        """A file to keep the pixels in, where they would take too much memory."""
        self._array: NDArray[Any] | None = None
        self._lock = threading.Lock()

    @property
    def nbytes(self) -> int:
        return math.prod(self.window.shape) * self.bands * np.dtype(self.dtype).itemsize

    def covering(self, piece: Window) -> Window:
        """The reduced pixels that some of the file's pixels fall in."""
        start = (piece[:2] + self._pad) // self.factor
        end = -(-(piece[2:] + self._pad) // self.factor)
        return Window(*start.tolist(), *end.tolist())

    def beneath(self, window: Window) -> Window:
        """The file's pixels under reduced ones, some of which may lie outside the file."""
        return Window(*(np.reshape(window, (2, 2)) * self.factor - self._pad).ravel().tolist())

    def add(self, window: Window, pixels: NDArray[Any]) -> None:
        """Pieces that share a reduced pixel each bring their share of it."""
        with self._lock:
            stored = self.read(window)
            cv2.add(stored, pixels, stored)
            self.filled.append(window)

    def read(self, window: Window) -> NDArray[Any]:
        """A view that can be written to. A spilled file is mapped only while the view lives."""
        shape = (*self.window.shape, self.bands)
        if self.spill:
            array = np.asarray(np.memmap(self.spill, self.dtype, "r+", shape=shape))
        else:
            array = self._array = (
                np.zeros(shape, self.dtype) if self._array is None else self._array
            )
        return array[window.within(self.window)]

    def to_pixels(self, points: Points) -> Points:
        pixels = self.source.placement.to_pixels(points, self.grid.crs)
        return np.asarray((pixels + self._pad) / self.factor)

    def to_ground(self, pixels: Points) -> Points:
        return self.source.placement.to_ground(pixels * self.factor - self._pad, self.grid.crs)
