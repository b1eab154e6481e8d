"""The colours and heights of the ground, before any light falls on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from shapely import Polygon

Pixels = NDArray[Any]
"""float32. Colours are 3 × rows × columns, from 0 to 255."""


def rgb(colour: Sequence[float] | Pixels) -> Pixels:
    return np.asarray(colour, np.float32).reshape(3, 1, 1)


def mix(under: Pixels, over: Pixels, share: Pixels | float) -> Pixels:
    mixed: Pixels = under + (over - under) * np.clip(share, 0, 1, dtype=np.float32)
    return mixed


class Canvas:
    def __init__(self, shape: tuple[int, int], to_pixels: Affine, seed: int) -> None:
        self.colour = np.zeros((3, *shape), np.float32)
        self.height = np.zeros(shape, np.float32)
        self.to_pixels, self.to_metres = to_pixels, ~to_pixels
        self.resolution_m: float = abs(to_pixels.determinant) ** -0.5
        rng = np.random.default_rng(seed)
        # Noise of about unit spread. It stays with the ground, so that surveys can be aligned.
        self.fine = self._noise(rng, 0.3)
        self.medium = 0.8 * self._noise(rng, 1.2) + 0.5 * self._noise(rng, 0.6)
        self.coarse = 0.8 * self._noise(rng, 9) + 0.5 * self._noise(rng, 3.5)

    def _noise(self, rng: np.random.Generator, grain_m: float) -> Pixels:
        rows, columns = self.height.shape
        cells = [round(size * self.resolution_m / grain_m) + 1 for size in (rows, columns)]
        method = cv2.INTER_CUBIC if grain_m >= self.resolution_m else cv2.INTER_AREA
        values = rng.standard_normal(cells, np.float32)
        return cv2.resize(values, (columns, rows), interpolation=method)

    def brush(self, shape: Polygon) -> "Brush":
        """It is empty where the shape lies off the canvas."""
        a, b, c, d, e, f = self.to_pixels[:6]
        rings = [shape.exterior, *shape.interiors]
        points = [shapely.get_coordinates(ring) @ [[a, d], [b, e]] + (c, f) for ring in rings]
        limits = self.height.shape[::-1]
        left, top = np.clip(points[0].min(0) - 1, 0, limits).astype(int)
        right, bottom = np.clip(points[0].max(0) + 2, 0, limits).astype(int)
        share = np.zeros((bottom - top, right - left), np.float32)
        if share.size:
            # Filled at three times the size, because OpenCV's smooth edges make shapes fatter.
            scale = 3 if share.size < 50_000 else 1
            mask = np.zeros(np.multiply(share.shape, scale), np.uint8)
            fixed = [(((p - (left, top)) * scale - 0.5) * 16).astype(np.int32) for p in points]
            cv2.fillPoly(mask, fixed, 255, shift=4)
            smooth = cv2.resize(mask, share.shape[::-1], interpolation=cv2.INTER_AREA)
            share += smooth * np.float32(1 / 255)
        return Brush(self, (slice(top, bottom), slice(left, right)), share)


@dataclass
class Brush:
    """The pixels around one shape."""

    canvas: Canvas
    window: tuple[slice, slice]
    share: Pixels
    """How much of each pixel the shape covers."""

    @cached_property
    def xy(self) -> tuple[Pixels, Pixels]:
        """Each pixel's place in metres."""
        rows, columns = (np.arange(s.start, s.stop, dtype=np.float32) + 0.5 for s in self.window)
        a, b, c, d, e, f = map(float, self.canvas.to_metres[:6])
        return a * columns + (b * rows + c)[:, None], d * columns + (e * rows + f)[:, None]

    def noise(self, fine: float = 0, medium: float = 0, coarse: float = 0) -> Pixels:
        canvas, window = self.canvas, self.window
        total: Pixels = fine * canvas.fine[window] + medium * canvas.medium[window]
        return total + coarse * canvas.coarse[window] if coarse else total

    def stripes(self, across: Pixels, period_m: float) -> Pixels:
        """From -1 to 1, fading where the pixels are too large to show them."""
        visible = min(1.0, max(0.0, period_m / self.canvas.resolution_m / 2 - 1))
        wave: Pixels = visible * np.sin(across * float(2 * np.pi / period_m))
        return wave

    def fray(self, width_m: float, raggedness: float = 0.25) -> "Brush":
        """Softens the edge inwards and makes it irregular, as nature's edges are."""
        if self.share.size:
            size = max(1, round(width_m / self.canvas.resolution_m)) | 1
            soft = cv2.blur(self.share, (size, size))
            ragged = soft + self.noise(raggedness / 3, raggedness / 2, raggedness / 2)
            self.share = self.share * np.clip(np.maximum(3 * ragged - 2, 8 * soft - 7), 0, 1)
        return self

    def paint(self, colour: Pixels, height_m: Pixels | float | None = None) -> None:
        under = self.canvas.colour[:, self.window[0], self.window[1]]
        under += (colour - under) * self.share
        if height_m is not None:
            np.copyto(self.canvas.height[self.window], height_m, where=self.share > 0.5)
