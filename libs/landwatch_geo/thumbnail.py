"""A sparse sample of a reduced file, for what can only be judged on the whole of it."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.reduced import Reduced, true_colours
from landwatch_geo.window import Window

CELL_M = 1.2
MOST_CELLS = 16_000_000
"""In a whole survey. Larger ones have larger cells."""


class Thumbnail:
    """One pixel from each cell. The first and last rows and columns are the file's own."""

    def __init__(self, file: Reduced, survey_px: int) -> None:
        self.file = file
        pixel_m = file.grid.resolution_m / float(file.ratios.mean())
        self.step_px = max(round(CELL_M / pixel_m), math.ceil(math.sqrt(survey_px / MOST_CELLS)))
        self.cell_m = self.step_px * pixel_m
        self._rows, self._columns = (
            np.append(np.arange(0, size - 1, self.step_px), size - 1) for size in file.window.shape
        )
        weighted = np.zeros((len(self._rows), len(self._columns), 4), np.uint8)
        for part, shelved in file.pieces:
            rows = slice(*np.searchsorted(self._rows, (part.top, part.bottom)))
            columns = slice(*np.searchsorted(self._columns, (part.left, part.right)))
            if (total := weighted[rows, columns]).size:
                lines = file.shelf.get(shelved)[self._rows[rows] - part.top]
                cv2.add(total, lines.take(self._columns[columns] - part.left, axis=1), total)
        self.seen = weighted[..., 3] > 0
        self.colours = true_colours(weighted)

    def enlarge(self, cells: NDArray[Any], window: Window) -> NDArray[Any]:
        """For each reduced pixel in a window, the value of its nearest cell."""
        rows, columns = (
            np.minimum((np.arange(start, stop) + self.step_px // 2) // self.step_px, size - 1)
            for start, stop, size in zip(window[1::-1], window[:1:-1], cells.shape, strict=True)
        )
        part = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return np.asarray(part[rows - rows[0]][:, columns - columns[0]])
