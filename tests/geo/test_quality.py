import cv2
import numpy as np
import pytest

from landwatch_geo.grid import Grid
from landwatch_geo.imagery import open_orthophoto
from landwatch_geo.quality import rate_quality
from landwatch_geo.standardise import standardise
from tests.geo.scene import GRID, draw_scene

SCENE = draw_scene((120, 90), 0.2)


def rate(path, grid=GRID):
    orthophoto = open_orthophoto([path])
    return rate_quality(orthophoto, dict(standardise(orthophoto, grid)), grid)


@pytest.mark.parametrize(
    ("spoil", "flags"),
    [
        (lambda pixels: pixels, []),
        (lambda pixels: pixels * 0.6, []),
        (lambda pixels: pixels * 0.11, ["Underexposed"]),
        (lambda pixels: pixels * 2.0, ["Overexposed"]),
        (lambda pixels: pixels * 0.15 + 150, ["Low contrast"]),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 4), ["Blurred"]),
        (lambda pixels: cv2.blur(pixels, (13, 1)), ["Blurred"]),
        (lambda pixels: cv2.rectangle(pixels.copy(), (99, 99), (300, 300), 0, -1), ["Gaps"]),
    ],
)
def test_each_fault_gets_its_own_flag(tmp_path, spoil, flags):
    pixels = spoil(SCENE.pixels).clip(0, 255).astype(np.uint8)
    quality = rate(SCENE.with_pixels(pixels).write(tmp_path / "x.tif"))
    assert [flag.split(":")[0] for flag in quality.flags] == flags


def test_coarse_imagery_is_flagged_once(tmp_path):
    quality = rate(draw_scene((120, 90), 1).write(tmp_path / "x.tif"))
    assert quality.resolution_m == pytest.approx(1, 0.002)
    assert [flag.split(":")[0] for flag in quality.flags] == ["Coarse"]


@pytest.mark.parametrize(
    "name", ["surveys/kampala", "surveys/zanzibar", "pairs/texas-15", "pairs/egypt-02"]
)
def test_real_surveys_that_give_good_results_are_not_flagged(shared_data, name):
    for path in (shared_data / name).glob("*.tif"):
        assert rate(path, Grid.at(*open_orthophoto([path]).centre, 0.3)).flags == []
