"""The segment stage: land cover for one block."""

from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_models.model import Model


def segment_block(image: Raster, block: Block, grid: Grid, model: Model) -> Raster:
    """The block's cover. The model sees the image's halo, which is then cut off."""
    cover = Raster(model.segment(image.pixels), image.window).cropped(grid.window_of(block))
    if cover is None:
        raise ValueError(f"The image at {image.window} is not of block {block}")
    return cover
