import cv2
import numpy as np
import pytest

from tests.geo.imagery_forms import FORMS, write_form
from tests.geo.scene import draw_scene, read_around

SCENE = draw_scene()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return read_around(SCENE, [SCENE.write(folder / "clean.tif")], folder)


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_files_pixels(name, clean, tmp_path):
    paths, options = write_form(name, SCENE, tmp_path)
    found = read_around(SCENE, paths, tmp_path, **options)

    square = np.ones((3, 3), np.uint8)
    assert not found[cv2.dilate(clean[..., 3], square) == 0].any(), "data beyond the edge"
    assert found[cv2.erode(clean[..., 3], square, iterations=2) > 0, 3].all(), "holes"
    both = (found[..., 3] & clean[..., 3]) > 0
    error = found[..., :3].astype(float) - clean[..., :3]
    assert np.abs(error[both]).mean() < 3
    rim = both & (cv2.erode(found[..., 3], square) == 0)
    assert abs(error[rim].mean()) < 3, "a fringe"
    inner = [image[60:-60, 60:-60, 1].astype(float) for image in (clean, found)]
    assert np.hypot(*shift_px(*inner)) < 0.1


def shift_px(one, other):
    slopes = np.column_stack([slope.ravel() for slope in np.gradient((one + other) / 2)])
    return np.linalg.lstsq(slopes, (other - one).ravel())[0]
