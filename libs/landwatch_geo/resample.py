"""Moving reduced files onto a window of the grid."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.placement import apply
from landwatch_geo.raster import Raster
from landwatch_geo.reduced import FULL, Reduced
from landwatch_geo.window import Window

TOLERANCE_PX = 0.02
"""How far one affine map may stray from the true projection before a window is split."""
SMALLEST_PX = 32
MOST_PIXELS = 4_000_000
"""Of a file at one time, which bounds a thread's memory."""
REACH_PX = 4
"""The source pixels around a point that interpolation can use."""
LINEAR_ABOVE = 2.3
"""With more source pixels than this to a grid pixel, the cheaper interpolation is as good."""
LATTICE = np.stack(np.meshgrid(*[np.linspace(0, 1, 4)] * 2), axis=-1).reshape(-1, 2)


def resample(parts: Sequence[tuple[Reduced, Window]], window: Window) -> Raster | None:
    """Each file's part of `window`, joined and cropped to the data. None if there is none."""
    total = None
    for reduced, part in parts:
        for piece in _warp(reduced, part):
            if total is None and piece.window == window:
                total = piece.pixels
            elif total is None:
                total = np.zeros((*window.shape, piece.pixels.shape[2]), piece.pixels.dtype)
                total[piece.window.within(window)] = piece.pixels
            else:
                _fill_up(total[piece.window.within(window)], piece.pixels)
    return None if total is None else _unweigh(total, window)


def _warp(reduced: Reduced, window: Window) -> Iterator[Raster]:
    rows, columns = window.shape
    targets = LATTICE * (columns, rows)
    sources = reduced.to_pixels(apply(reduced.grid.transform(window), targets))
    (left, top), (right, bottom) = np.floor(sources.min(axis=0)), np.ceil(sources.max(axis=0))
    reach = Window(*map(int, (left, top, right, bottom))).grown(REACH_PX)
    if not (needed := reach.overlap(reduced.window.grown(1))):
        return
    # OpenCV puts whole coordinates at the centres of pixels.
    design = np.column_stack([targets - 0.5, np.ones(len(targets))])
    sources = sources - 0.5 - (needed.left, needed.top)
    fit = np.linalg.lstsq(design, sources)[0]
    bent = np.abs(design @ fit - sources).max() > TOLERANCE_PX
    if (bent or math.prod(needed.shape) > MOST_PIXELS) and max(rows, columns) > SMALLEST_PX:
        for half in _halves(window):
            yield from _warp(reduced, half)
        return
    pixels = reduced.read(needed)
    whole = np.round(fit)
    if np.abs(design @ whole - sources).max() < TOLERANCE_PX and reduced.ratios.max() < 1.01:
        fit, method = whole, cv2.INTER_NEAREST
    else:
        method = _spread(pixels, reduced.ratios)
    flags = method | cv2.WARP_INVERSE_MAP
    yield Raster(cv2.warpAffine(pixels, fit.T, (columns, rows), flags=flags), window)


def _spread(pixels: NDArray[Any], ratios: NDArray[Any]) -> int:
    """Blurs in place, and gives the interpolation that then averages over a grid pixel.

    A box of width r has a variance of r²/12. A pixel brings 1/12 itself, linear interpolation 2/12
    and cubic none, and a blur of three taps adds the rest.
    """
    linear = pixels.dtype != np.uint8 or ratios.min() > LINEAR_ABOVE
    lacking = np.clip((ratios**2 - (3 if linear else 1)) / 12, 0, 0.6)
    if lacking.max() > 0.04:
        across, down = np.sqrt(-0.5 / np.log(np.maximum(lacking / 2 / (1 - lacking), 1e-9)))
        cv2.GaussianBlur(pixels, (3, 3), across, pixels, down, cv2.BORDER_CONSTANT)
    return cv2.INTER_LINEAR if linear else cv2.INTER_CUBIC


def _halves(window: Window) -> tuple[Window, Window]:
    rows, columns = window.shape
    if rows > columns:
        middle = window.top + rows // 2
        return window._replace(bottom=middle), window._replace(top=middle)
    middle = window.left + columns // 2
    return window._replace(right=middle), window._replace(left=middle)


def _fill_up(total: NDArray[Any], piece: NDArray[Any]) -> None:
    """Adds what `total` lacks of a full weight: tiles that meet blend, and overlaps do not."""
    have, offered = total[..., -1], piece[..., -1]
    shared = np.nonzero((have > 0) & (have < FULL) & (offered > 0))
    share = np.minimum((FULL - have[shared]) / offered[shared], 1)[:, None]
    blended = total[shared] + piece[shared] * share
    cv2.copyTo(piece, (have == 0).view(np.uint8), total)
    total[shared] = np.minimum(blended + 0.5, 255) if total.dtype == np.uint8 else blended


def _unweigh(pixels: NDArray[Any], window: Window) -> Raster | None:
    """True values, with data wherever at least half of a pixel has some."""
    weight = cv2.extractChannel(pixels, pixels.shape[2] - 1)
    valid = weight >= FULL / 2
    left, top, columns, rows = cv2.boundingRect(valid.view(np.uint8))
    if not rows:
        return None
    flat, weights = pixels.reshape(weight.size, -1), weight.ravel()
    edge = np.flatnonzero((weights != FULL) & valid.ravel())
    values = flat[edge] * (FULL / weights[edge, None])
    if pixels.dtype == np.uint8:
        flat[edge] = np.minimum(values + 0.5, 255)
        words = pixels.view("<u4")[..., 0]
        words |= 0xFF000000
        words *= valid
    else:
        flat[edge] = values
        pixels[..., -1] = 1
        pixels[~valid] = 0
    left, top = window.left + left, window.top + top
    data = Window(left, top, left + columns, top + rows)
    return Raster(np.ascontiguousarray(pixels[data.within(window)]), data)
