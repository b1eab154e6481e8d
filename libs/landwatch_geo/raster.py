"""Pixels together with their place on the grid."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from landwatch_geo.window import Window


@dataclass(frozen=True)
class Raster:
    """An array of rows × columns × bands that covers `window`.

    Zero in the last band marks a pixel with no data, so an array of zeros is unseen ground. There
    are three sorts:

    - an image: uint8 red, green, blue, and 255 where there is data;
    - a cover: uint8, with the bands of `landwatch_contracts.cover`;
    - a surface model: float32 height in metres, and 1 where there is data.
    """

    pixels: NDArray[Any]
    window: Window

    @property
    def valid(self) -> NDArray[np.bool_]:
        seen: NDArray[np.bool_] = self.pixels[..., -1] > 0
        return seen

    def cropped(self, window: Window) -> "Raster | None":
        """A view of the part that lies in `window`, if any does."""
        part = self.window.overlap(window)
        return Raster(self.pixels[part.within(self.window)], part) if part else None
