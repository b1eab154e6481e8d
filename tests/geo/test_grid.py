import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from landwatch_geo.blocks import BlockFolder, read_window
from landwatch_geo.grid import Block, Grid
from landwatch_geo.patches import patch_names, patch_outline
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window

GRID = Grid(32636, 0.3, block_px=32)


@st.composite
def windows(draw, reach=33_000_000):
    left, top = draw(st.integers(-reach, reach)), draw(st.integers(-reach, reach))
    return Window(left, top, left + draw(st.integers(1, 99)), top + draw(st.integers(1, 99)))


@given(windows())
def test_a_window_survives_the_trip_through_metres(window):
    assert GRID.window_around(GRID.outline(window)) == window


@given(windows())
def test_a_windows_blocks_cover_it_exactly_once(window):
    parts = [GRID.window_of(block).overlap(window) for block in GRID.blocks_in(window)]
    assert sum(np.prod(part.shape) for part in parts) == np.prod(window.shape)


@given(windows(reach=60), windows(reach=60))
def test_any_window_reads_the_same_from_blocks_as_from_the_whole(stored, wanted):
    pixels = np.random.default_rng(0).integers(1, 255, (*stored.shape, 4), np.uint8)
    whole = Raster(pixels, stored)
    haloed = {b: whole.cropped(GRID.window_of(b).grown(5)) for b in GRID.blocks_in(stored)}
    found, expected = read_window(haloed, GRID, wanted), whole.cropped(wanted)
    if expected is None:
        assert found is None
    else:
        assert np.array_equal(found.cropped(stored).pixels, expected.pixels)
        assert found.valid.sum() == expected.valid.sum()


def test_a_block_folder_gives_back_what_it_was_given(tmp_path):
    folder, block = BlockFolder(tmp_path), Block.parse("3_-4")
    folder[block] = raster = Raster(np.float32([[[1.5, 1], [2, 1]]]), Window(0, 0, 2, 1))
    assert np.array_equal(folder[block].pixels, raster.pixels) and list(folder) == [Block(3, -4)]


@given(st.floats(-1e5, 1e6), st.floats(0, 1e7))
def test_a_point_lies_in_its_patch(x, y):
    west, south, east, north = patch_outline(patch_names([x], [y])[0]).bounds
    assert west <= x < east and south <= y < north


def test_patches_count_in_reading_order():
    names = patch_names([501, 999, 999], [1499, 1499, 1001])
    assert names == ["E1N2-01", "E1N2-05", "E1N2-25"]


def test_each_hemisphere_gets_its_utm_zone():
    assert [Grid.at(*place, 0.3).epsg for place in [(31, 30), (39, -6), (180, 1)]] == [
        32636,
        32737,
        32601,
    ]
