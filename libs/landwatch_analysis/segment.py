"""The segment stage: land cover for one block."""

import cv2

from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_models.model import Model


def segment_block(image: Raster, block: Block, grid: Grid, model: Model) -> Raster:
    """The block's cover. The model sees whole strides of the halo, which is then cut off."""
    core, stride = grid.window_of(block), model.card.stride_px
    seen = image.cropped(core.grown(grid.halo_px - grid.halo_px % stride))
    if not (cover := seen and _cover(seen, model).cropped(core)):
        raise ValueError(f"The image at {image.window} is not of block {block}")
    return cover


def _cover(image: Raster, model: Model) -> Raster:
    """Starts on a multiple of the stride, so that every survey shows a place in the same way."""
    window, pixels = image.window, image.pixels
    left, top = window.left % model.card.stride_px, window.top % model.card.stride_px
    if left or top:
        pixels = cv2.copyMakeBorder(pixels, top, 0, left, 0, cv2.BORDER_CONSTANT)
    return Raster(model.segment(pixels)[top:, left:], window)
