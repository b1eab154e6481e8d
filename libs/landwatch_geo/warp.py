"""A smooth field of shifts fitted to tie points, and the resampling that undoes it."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_geo.blocks import Blocks, read_window
from landwatch_geo.grid import Grid
from landwatch_geo.raster import Raster
from landwatch_geo.tie_points import TiePoints
from landwatch_geo.window import Window

Complex = NDArray[np.complex128]

USUAL_OFFSET_M = 15.0
USUAL_ROTATION_RAD = math.radians(0.5)
USUAL_BEND_M = 0.7
BEND_LENGTH_M = 150.0
"""What is expected before any tie point is seen. Ground control bends a survey slowly."""
LEAST_NOISE_M = 0.1
NODE_PX = 32
"""The field is evaluated this far apart, and interpolated between."""


@dataclass(frozen=True)
class Warp:
    """Where a place of the reference lies in the survey, as a shift of east + north × i metres.

    It is a Gaussian process: an offset, a rotation and scale, and a smooth bend. Where tie points
    are few or disagree, it falls back on the simpler parts by itself.
    """

    places: Complex
    weights: Complex
    centre: complex
    bend_length_m: float
    residual_m: float

    @classmethod
    def fit(cls, ties: TiePoints, spacing_m: float) -> Self:
        centre, length_m = complex(ties.places.mean()), max(BEND_LENGTH_M, 2 * spacing_m)
        kernel = _kernel(ties.places - centre, ties.places - centre, length_m)
        noise_m, doubt = 1.0, (np.median(ties.strengths) / ties.strengths) ** 2
        outlying = np.ones(len(doubt))
        for _ in range(5):
            inverse = np.linalg.inv(kernel + np.diag(noise_m**2 * doubt * outlying))
            weights = inverse @ ties.shifts
            misses = np.abs(weights / inverse.diagonal())  # Of each point, by all the others.
            noise_m = max(LEAST_NOISE_M, float(np.median(misses)))
            outlying = 1 + (misses / (2 * noise_m)) ** 4
        residual_m = float(np.median(np.abs(kernel @ weights - ties.shifts)))
        return cls(ties.places, weights, centre, length_m, residual_m)

    def shift_at(self, places: Complex) -> Complex:
        kernel = _kernel(
            places.ravel() - self.centre, self.places - self.centre, self.bend_length_m
        )
        return (kernel @ self.weights).reshape(places.shape)

    def undo_outline(self, outline: BaseGeometry) -> BaseGeometry:
        """A part of the survey's ground, moved onto the reference."""

        def move(points: NDArray[np.float64]) -> NDArray[np.float64]:
            parts = np.array_split(points[:, 0] + 1j * points[:, 1], len(points) // 1000 + 1)
            moved = np.concatenate([p - self.shift_at(p - self.shift_at(p)) for p in parts])
            return np.column_stack([moved.real, moved.imag])

        moved = shapely.transform(shapely.segmentize(outline, BEND_LENGTH_M / 2), move)
        return shapely.make_valid(moved, method="structure")

    def undo(self, blocks: Blocks, grid: Grid, window: Window) -> Raster | None:
        """A window of the survey, moved onto the reference."""
        height, width = window.shape
        # With a node beyond each side, enlarging by NODE_PX interpolates all of the window.
        columns = window.left + NODE_PX * (np.arange(-1, width // NODE_PX + 2) + 0.5)
        rows = window.top + NODE_PX * (np.arange(-1, height // NODE_PX + 2) + 0.5)
        shifts = (
            self.shift_at((columns - 1j * rows[:, None]) * grid.resolution_m) / grid.resolution_m
        )
        margin = math.ceil(np.abs(shifts).max()) + 3
        source = read_window(blocks, grid, window.grown(margin))
        if source is None:
            return None
        nodes = np.dstack(
            [
                columns - window.left + margin - 0.5 + shifts.real,
                (rows - window.top + margin - 0.5)[:, None] - shifts.imag,
            ]
        )
        where = cv2.resize(nodes.astype(np.float32), None, fx=NODE_PX, fy=NODE_PX)
        where = where[NODE_PX : NODE_PX + height, NODE_PX : NODE_PX + width]
        pixels = cv2.remap(source.pixels, where, None, cv2.INTER_CUBIC)
        whole = source.pixels[..., -1].max()
        blended = np.abs(pixels[..., -1] - np.float32(whole)) > 0.01 * whole
        pixels[..., -1] = whole
        pixels[blended] = 0
        return Raster(pixels, window)


def _kernel(these: Complex, those: Complex, bend_length_m: float) -> Complex:
    apart = np.abs(these[:, None] - those) / bend_length_m
    turning = USUAL_ROTATION_RAD**2 * these[:, None] * those.conj()
    return np.asarray(USUAL_OFFSET_M**2 + turning + USUAL_BEND_M**2 * np.exp(-(apart**2) / 2))
