"""How well a survey can be expected to show buildings."""

import cv2
import numpy as np
from pydantic import BaseModel

from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import Orthophoto


class Quality(BaseModel, frozen=True):
    resolution_m: float
    """The size of a pixel in the survey's own files."""
    valid_share: float = 1.0
    """The share of the files' frames that has data."""
    gap_share: float = 0.0
    """The share of the flown ground that is lost to holes inside it."""
    sharpness: float = 1.0
    """From 0 to 1: how much of the contrast of edges lies within one pixel of the grid."""
    brightness: float = 0.5
    """The median, from 0 for black to 1 for white."""
    contrast: float = 0.5
    """The span of the middle 98% of brightness values."""
    dark_share: float = 0.0
    bright_share: float = 0.0
    """The shares of the ground that are too dark or too bright to show detail."""
    flags: list[str] = []
    """A sentence for each thing that may give poor results. Empty for a good survey."""


def rate_quality(orthophoto: Orthophoto, image: Blocks, grid: Grid) -> Quality:
    counts = np.zeros(256)
    for block, raster in image.items():
        if core := raster.cropped(grid.window_of(block)):
            pixels = np.ascontiguousarray(core.pixels[::4, ::4])
            grey = cv2.cvtColor(pixels, cv2.COLOR_RGBA2GRAY)
            counts += np.bincount(grey[pixels[..., 3] > 0], minlength=256)
    shares = counts / max(counts.sum(), 1)
    low, middle, high = np.searchsorted(shares.cumsum(), (0.01, 0.5, 0.99)) / 255
    return Quality(
        resolution_m=orthophoto.resolution_m,
        brightness=middle,
        contrast=high - low,
        dark_share=shares[:16].sum(),
        bright_share=shares[250:].sum(),
    )
