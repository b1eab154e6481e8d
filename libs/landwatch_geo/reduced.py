"""A file averaged down to about a grid's resolution, still in its own rows and columns.

Each file is decoded once, in the order that it is stored in, however it lies on the grid.
"""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.decode import decode
from landwatch_geo.grid import Grid
from landwatch_geo.placement import Points
from landwatch_geo.raster_file import open_raster
from landwatch_geo.source import Source
from landwatch_geo.window import Window

PIECE_PIXELS = 2 << 20


@dataclass
class Reduced:
    source: Source
    grid: Grid
    spill: Path | None = None
    """A file to keep the pixels in, where they would take too much memory."""
    filled: list[Window] = field(default_factory=list)
    """The parts that hold data."""

    def __post_init__(self) -> None:
        placement = self.source.placement
        middle = np.array([[placement.width, placement.height]]) / 2
        step = np.array([[0, 0], [1, 0], [0, 1]])
        here, across, down = placement.to_ground(middle + step, self.grid.crs)
        ratios = self.grid.resolution_m / np.hypot(*np.array([across - here, down - here]).T)
        self.factor = np.maximum(np.floor(ratios + 0.01), 1).astype(int)
        self.ratio = float((ratios / self.factor).max())
        corner = np.round(here / self.grid.resolution_m) * self.grid.resolution_m
        phase = np.round(placement.to_pixels(corner[None], self.grid.crs)[0]).astype(int)
        self.pad = -phase % self.factor
        columns, rows = -(-(self.pad + (placement.width, placement.height)) // self.factor)
        self.window = Window(0, 0, int(columns), int(rows))
        self._form = (np.uint8, 4) if self.source.metres is None else (np.float32, 2)
        self._array: NDArray[Any] | None = None

    def allocate(self, spill: Path | None) -> None:
        self.spill = spill
        if spill:
            with spill.open("wb") as stream:
                stream.truncate(self.nbytes)
        else:
            self._array = np.zeros((*self.window.shape, self._form[1]), self._form[0])

    @property
    def nbytes(self) -> int:
        return math.prod(self.window.shape) * np.dtype(self._form[0]).itemsize * self._form[1]

    @property
    def pixels(self) -> NDArray[Any]:
        if self._array is not None:
            return self._array
        return np.memmap(self.spill, self._form[0], "r+", shape=(*self.window.shape, self._form[1]))

    def to_pixels(self, points: Points) -> Points:
        return (self.source.placement.to_pixels(points, self.grid.crs) + self.pad) / self.factor

    def to_ground(self, pixels: Points) -> Points:
        return self.source.placement.to_ground(pixels * self.factor - self.pad, self.grid.crs)

    def fill(self, white: float) -> None:
        placement, (fx, fy), (px, py) = self.source.placement, self.factor, self.pad
        whole = Window(0, 0, placement.width, placement.height)
        rows = max(1, PIECE_PIXELS // (placement.width * fy))
        with open_raster(self.source.path) as dataset:
            for top in range(0, self.window.bottom, rows):
                part = Window(0, top, self.window.right, min(top + rows, self.window.bottom))
                wanted = Window(-px, top * fy - py, part.right * fx - px, part.bottom * fy - py)
                inside = wanted.overlap(whole)
                pixels = decode(dataset, self.source, inside, white)
                if pixels is not None:
                    padded = np.zeros((*wanted.shape, pixels.shape[2]), pixels.dtype)
                    padded[inside.within(wanted)] = pixels
                    small = cv2.resize(padded, part.shape[::-1], interpolation=cv2.INTER_AREA)
                    self.pixels[part.within(self.window)] = small
                    self.filled.append(part)
