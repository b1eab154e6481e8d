"""Any file's pixels in one form: values with a weight that says how much of a pixel has data.

The values are multiplied by the weight. Sums and averages of such pixels then come out right at
the edge of the data, which is what keeps dark fringes and the seams between tiles away.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rasterio import DatasetReader

from landwatch_geo.source import Source
from landwatch_geo.window import Window

FULL = 200
"""The weight of a whole pixel. It leaves room in a byte for the overshoot of cubic interpolation."""
HEIGHTS_M = (-1_000, 10_000)
"""Heights outside this range are markers for no data, declared or not."""


def decode(
    dataset: DatasetReader, source: Source, window: Window, white: float
) -> NDArray[Any] | None:
    """uint8 red, green, blue and weight, or float32 height and weight. None if all is empty."""
    read = read_values(dataset, source, window)
    if read is None:
        return None
    values, valid = read
    if source.metres is not None:
        heights = values[..., 0].astype(np.float32) * np.float32(source.metres)
        seen = (heights > HEIGHTS_M[0]) & (heights < HEIGHTS_M[1])
        seen &= True if valid is None else valid > 0
        return np.dstack([np.where(seen, heights, 0), seen * np.float32(FULL)])
    if values.dtype != np.uint8:
        values = cv2.convertScaleAbs(np.maximum(values, 0), alpha=255 / white)
    pixels = values if values.shape[2] == 4 else cv2.cvtColor(values, cv2.COLOR_RGB2RGBA)
    return weigh(pixels, valid)


def weigh(pixels: NDArray[Any], valid: NDArray[Any] | None) -> NDArray[Any]:
    """Sets the fourth band to the full weight, and all bands to zero where nothing is valid."""
    words = pixels.view("<u4")[..., 0]
    words &= 0x00FFFFFF
    words |= FULL << 24
    if valid is not None and cv2.countNonZero(valid) < valid.size:
        np.copyto(words, 0, where=valid == 0)
    return pixels


def read_values(
    dataset: DatasetReader, source: Source, window: Window
) -> tuple[NDArray[Any], NDArray[Any] | None] | None:
    """The file's own values, and bytes that are zero where it declares no data, if it does."""
    span = (window.top, window.bottom), (window.left, window.right)
    masks = [dataset.read_masks(1, window=span)] if source.masked else []
    if masks and not masks[0].any():
        return None
    bands = [*source.bands, *([source.alpha] if source.alpha else [])]
    values = np.empty((*window.shape, len(bands)), source.dtype)
    dataset.read(bands, window=span, out=values.transpose(2, 0, 1))
    colours = values[..., : len(source.bands)]
    if source.alpha:
        masks.append((values[..., -1] > 0).view(np.uint8))
    if values.dtype.kind == "f":
        masks.append(np.isfinite(colours).all(axis=2).view(np.uint8))
    if source.nodata is not None:
        # One band alone may equal the marker on real ground, as red does in deep shade.
        marked = colours[..., 0] == source.nodata
        for band in range(1, colours.shape[2]):
            marked &= colours[..., band] == source.nodata
        masks.append((~marked).view(np.uint8))
    if len(source.bands) == 1 and source.metres is None:
        palette = dataset.colormap(1)
        table = np.array([palette[index] for index in range(len(palette))], np.uint8)
        values = table.take(values[..., 0], axis=0, mode="clip")
        masks.append(values[..., 3].copy())
    valid = masks.pop() if masks else None
    for mask in masks:
        valid = np.minimum(mask, valid)
    return None if valid is not None and not valid.any() else (values, valid)
