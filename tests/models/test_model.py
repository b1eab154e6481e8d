import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from landwatch_contracts.cover import BUILDING, CERTAINTY, CLASS
from landwatch_contracts.enums import LandCover
from landwatch_models import model as model_module
from landwatch_models.engine import has_gpu
from landwatch_models.model import load_model
from tests.models.village import draw_village


@pytest.fixture(scope="module")
def model():
    return load_model()


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def test_finds_roofs(model):
    rgba, roofs = draw_village(330, 410)
    cover = model.segment(rgba)
    assert iou(cover[..., CLASS] == LandCover.BUILDING, roofs) > 0.8
    assert ((cover[..., CLASS] == LandCover.BUILDING) == (cover[..., BUILDING] > 127)).all()


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (33, 31), (0, 5)])
def test_takes_any_size(model, shape):
    cover = model.segment(np.full((*shape, 4), 255, np.uint8))
    assert cover.shape == (*shape, 4)
    assert cover[..., CERTAINTY].all()


def test_no_data_is_zero_and_its_colours_change_nothing(model):
    rgba, roofs = draw_village(256, 320)
    rows, columns = np.indices(roofs.shape)
    unseen = (rows + columns < 200) | (columns < 45)
    rgba[unseen] = 0
    cover = model.segment(rgba)
    rgba[unseen] = 255, 255, 255, 0

    assert (model.segment(rgba) == cover).all()
    assert not cover[unseen].any()
    assert cover[~unseen, CERTAINTY].all()
    assert iou(cover[..., BUILDING] > 127, roofs & ~unseen) > 0.8
    assert not model.segment(np.zeros((64, 64, 4), np.uint8)).any()


def test_the_size_of_the_window_leaves_no_seams(model, monkeypatch):
    rgba, _ = draw_village(700, 650)
    whole = model.segment(rgba)
    monkeypatch.setattr(model_module, "WINDOW_PX", 384)
    pieces = model.segment(rgba)
    assert pieces[..., CERTAINTY].all()
    assert iou(whole[..., BUILDING] > 127, pieces[..., BUILDING] > 127) > 0.99


def test_distant_ground_changes_nothing(model):
    rgba, _ = draw_village(128, 1280)
    alone = model.segment(rgba)[:, :256].astype(int)
    rgba[:, 800:, :3] = 255
    assert abs(model.segment(rgba)[:, :256] - alone)[..., BUILDING].max() <= 2


def test_threads_share_a_model(model):
    images = [draw_village(128, 96 + 32 * seed, seed)[0] for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        for image, cover in zip(images, pool.map(model.segment, images), strict=True):
            assert (cover == model.segment(image)).all()


@pytest.mark.skipif(has_gpu(), reason="a GPU is served by torch")
def test_a_cpu_needs_no_torch_and_no_geo_or_service_library():
    script = (
        "import sys; from landwatch_models.model import load_model; load_model();"
        "print({'torch', 'rasterio', 'shapely', 'geopandas', 'nats'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
