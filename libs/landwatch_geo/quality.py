"""How well a survey can be expected to show buildings.

Each threshold lies about where the default model's footprints of a spoiled survey fall below an
IoU of 0.8 with those of the unspoiled one.
"""

import heapq
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import BaseModel

from landwatch_geo.blocks import Blocks
from landwatch_geo.blur import edge_width_m
from landwatch_geo.coverage import trace_coverage
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import Orthophoto

COARSE_M = 0.65
BLURRED_M = 1.3
GAP_SHARE = 0.05
DARK_SHARE, BRIGHT_SHARE = 0.25, 0.2
FLAT_CONTRAST = 0.15
DARK_LEVEL, BRIGHT_LEVEL = 16, 250
STRIDE_PX = 4
SAMPLE_PX = 96
SAMPLES = 24
"""Blur is measured on this many squares, those with the most contrast."""


class Quality(BaseModel, frozen=True):
    resolution_m: float
    """The size of a pixel in the survey's own files."""
    valid_share: float = 1.0
    """The share of the files' frames that has data. A corridor's is small, and no worse for it."""
    gap_share: float = 0.0
    """The share of the flown ground that is lost to holes inside it."""
    blur_m: float | None = None
    """The width of its edges: about 0.6 m if sharp, on a grid of 0.3 m. None if it has no edges."""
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
    squares: list[tuple[float, NDArray[Any]]] = []
    for block, raster in image.items():
        if core := raster.cropped(grid.window_of(block)):
            sparse = np.ascontiguousarray(core.pixels.view("<u4")[::STRIDE_PX, ::STRIDE_PX]).view(
                np.uint8
            )
            grey, valid = cv2.cvtColor(sparse, cv2.COLOR_RGBA2GRAY), sparse[..., 3] > 0
            counts += np.bincount(grey[valid], minlength=256)
            found = _best_squares(core.pixels, grey, valid)
            squares = heapq.nlargest(SAMPLES, [*squares, *found], key=lambda square: square[0])
    shares = counts / max(counts.sum(), 1)
    low, middle, high = np.searchsorted(shares.cumsum(), (0.01, 0.5, 0.99)) / 255
    widths = [width for _, grey in squares if (width := edge_width_m(grey, grid.resolution_m))]
    seen = trace_coverage(image, grid)
    flown = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(seen))))
    frames = shapely.union_all(
        [source.placement.outline(grid.crs) for source in orthophoto.sources]
    )
    measures = {
        "resolution_m": orthophoto.resolution_m,
        "valid_share": min(seen.area / frames.area, 1),
        "gap_share": 1 - seen.area / flown.area if flown.area else 0,
        "brightness": middle,
        "contrast": high - low,
        "dark_share": shares[:DARK_LEVEL].sum(),
        "bright_share": shares[BRIGHT_LEVEL:].sum(),
    } | ({"blur_m": np.median(widths)} if widths else {})
    quality = Quality.model_validate({name: round(float(v), 3) + 0 for name, v in measures.items()})
    return quality.model_copy(update={"flags": list(_flags(quality))})


def _best_squares(
    pixels: NDArray[Any], grey: NDArray[Any], valid: NDArray[np.bool_]
) -> Iterator[tuple[float, NDArray[Any]]]:
    """The contrast and the grey pixels of a block's best squares that are all data."""
    side = SAMPLE_PX // STRIDE_PX
    rows, columns = np.array(pixels.shape[:2]) // SAMPLE_PX
    grey, valid = (
        a[: rows * side, : columns * side].reshape(rows, side, columns, side) for a in (grey, valid)
    )
    contrast = grey.std(axis=(1, 3), dtype=np.float32) * valid.all(axis=(1, 3))
    for index in np.argsort(-contrast, axis=None)[:SAMPLES]:
        if contrast.flat[index] > 0:
            top, left = np.multiply(divmod(index, columns), SAMPLE_PX)
            square = pixels[top : top + SAMPLE_PX, left : left + SAMPLE_PX]
            yield contrast.flat[index], cv2.cvtColor(square, cv2.COLOR_RGBA2GRAY)


def _flags(quality: Quality) -> Iterator[str]:
    if quality.resolution_m > COARSE_M:
        yield f"Coarse: a pixel is {quality.resolution_m:.2f} m, so small buildings may be missed."
    if quality.blur_m and quality.blur_m > max(BLURRED_M, 1.8 * quality.resolution_m):
        yield f"Blurred: edges are {quality.blur_m:.1f} m wide, so roofs may be missed or joined."
    if quality.gap_share > GAP_SHARE:
        yield f"Gaps: {quality.gap_share:.0%} of the flown ground has no data, and is not checked."
    if quality.dark_share > DARK_SHARE:
        yield f"Underexposed: {quality.dark_share:.0%} of the ground is too dark to show detail."
    elif quality.bright_share > BRIGHT_SHARE:
        yield f"Overexposed: {quality.bright_share:.0%} of the ground is too bright to show detail."
    elif quality.contrast < FLAT_CONTRAST:
        yield "Low contrast: haze or poor light may hide buildings."
