"""A square of the Web Mercator tile pyramid, and its picture."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

WORLD_M = 2 * math.pi * 6378137
TILE_PX = 256

Rgba = NDArray[np.uint8]


class Tile(NamedTuple):
    z: int
    x: int
    y: int
    scale: int = 1
    """2 for a dense screen: the same ground in twice as many pixels."""

    @property
    def side_px(self) -> int:
        return TILE_PX * self.scale

    @property
    def pixel_m(self) -> float:
        """In Mercator's metres, which are not the ground's."""
        return WORLD_M / (self.side_px << self.z)

    def bounds(self, margin_px: float = 0) -> tuple[float, float, float, float]:
        side, margin = self.side_px * self.pixel_m, margin_px * self.pixel_m
        west, north = self.x * side - WORLD_M / 2, WORLD_M / 2 - self.y * side
        return west - margin, north - side - margin, west + side + margin, north + margin

    def to_pixels(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Columns and rows, with a pixel's centre on a whole number."""
        west, _, _, north = self.bounds()
        return (points - (west, north)) / (self.pixel_m, -self.pixel_m) - 0.5

    def blank(self) -> Rgba:
        return np.zeros((self.side_px, self.side_px, 4), np.uint8)


def encode(rgba: Rgba, *, photograph: bool = False) -> tuple[bytes, str]:
    """The bytes and their media type. A photograph with no gaps is a JPEG."""
    if photograph and rgba[..., 3].all():
        bgr = cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR)
        return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), "image/jpeg"
    return cv2.imencode(".png", cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGRA))[1].tobytes(), "image/png"
