import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from landwatch_training.split import split_bands


@given(st.integers(20, 60), st.integers(1, 12), st.booleans())
def test_bands_share_the_area_and_meet_along_two_lines(long, short, upright):
    corners = [(y, x) if upright else (x, y) for y in range(short) for x in range(long)]
    ones = [1] * len(corners)
    splits = np.reshape(split_bands(corners, ones, ones), (short, long))
    for split, share in ("train", 0.7), ("val", 0.15), ("test", 0.15):
        assert abs((splits == split).sum() - share * splits.size) <= 1
    assert (splits[:, 1:] != splits[:, :-1]).sum() == 2 * short


def test_each_split_gets_roofs_when_the_village_is_in_a_corner():
    roofs = np.arange(100) < 20
    splits = np.array(split_bands([(x, 0) for x in range(100)], [1] * 100, roofs))
    assert set(splits[roofs]) == {"train", "val", "test"}


def test_tiles_with_no_split_are_split_in_runs(tiles):
    assert [tile.split for tile in tiles] == ["val", *["train"] * 5, "test"]
