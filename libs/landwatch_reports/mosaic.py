"""Any window of a survey as one small picture, read a block at a time."""

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.blocks import Blocks, read_window
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window

UNSEEN_RGB = (226, 229, 233)


def mosaic(
    blocks: Blocks, grid: Grid, window: Window, shape: tuple[int, int], *, smooth: bool = True
) -> NDArray[np.uint8]:
    """The four bands of an image, or without `smooth` of a cover, scaled to rows × columns."""
    pixels = np.zeros((*shape, 4), np.uint8)
    scale = np.divide(shape[::-1], window.shape[::-1])
    if scale[0] >= 1:
        if raster := read_window(blocks, grid, window):
            method = cv2.INTER_CUBIC if smooth else cv2.INTER_NEAREST_EXACT
            cv2.resize(raster.pixels, shape[::-1], pixels, interpolation=method)
        return pixels
    method = cv2.INTER_AREA if smooth else cv2.INTER_NEAREST_EXACT
    for block in blocks:
        wanted = grid.window_of(block).overlap(window)
        if wanted and (part := blocks[block].cropped(wanted)):
            corners = (np.reshape(part.window, (2, 2)) - window[:2]) * scale
            (left, top), (right, bottom) = corners.round().astype(int)
            if left < right and top < bottom:
                size = right - left, bottom - top
                pixels[top:bottom, left:right] = cv2.resize(part.pixels, size, interpolation=method)
    return pixels


def flattened(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Red, green and blue, with a pale grey where there is no data."""
    rgb = np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.uint8)
    unseen = cv2.extractChannel(rgba, 3) < 250
    if unseen.any():
        rgb[unseen] = UNSEEN_RGB
    return rgb


def jpeg(rgb: NDArray[np.uint8], quality: int = 80) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
