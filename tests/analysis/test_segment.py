import numpy as np
import pytest

from landwatch_analysis.segment import segment_block
from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window
from landwatch_models.model import load_model
from tests.models.village import draw_village


@pytest.mark.parametrize("blank_px", [32, 45])
def test_where_a_blocks_image_starts_changes_nothing(blank_px):
    grid, block, model = Grid(32636, 0.3, block_px=256), Block(1, -2), load_model()
    window = grid.window_of(block).grown(grid.halo_px)
    rgba, _ = draw_village(*window.shape)
    rgba[: 96 + blank_px] = rgba[:, :blank_px] = 0
    whole = Raster(rgba, window)
    data = Window(window.left + blank_px, window.top + 96 + blank_px, *window[2:])
    one, other = (
        segment_block(image, block, grid, model) for image in (whole, whole.cropped(data))
    )
    assert other.window == grid.window_of(block).overlap(data)
    assert other.valid.all() and np.array_equal(one.cropped(data).pixels, other.pixels)
