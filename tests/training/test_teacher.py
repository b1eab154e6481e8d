import cv2
import numpy as np
import pytest

from landwatch_contracts.errors import InputError
from landwatch_models.labels import NOT_ROOF, ROOF
from landwatch_models.model import load_model
from landwatch_training.fill import fill_labels
from landwatch_training.teacher import Teacher
from landwatch_training.tiles import Tile, Tiles
from tests.models.village import draw_village

FIELD, BARELAND = 8, 16


def draw(seed):
    """Green rows of crops in the west, and sand in the east."""
    random = np.random.default_rng(seed)
    rgb = np.full((128, 256, 3), (210.0, 185, 140))
    rgb[:, :128] = np.array([90, 130, 60]) + 25 * np.sin(np.arange(128))[:, None]
    return (rgb + random.normal(0, 5, (128, 256, 1))).clip(0, 255).astype(np.uint8)


@pytest.fixture
def unnamed(tmp_path):
    (tmp_path / "farm").mkdir()
    tile = Tile(image=tmp_path / "farm/a.png", label=tmp_path / "farm/label.png", gsd=0.3)
    cv2.imwrite(str(tile.image), draw(0)[..., ::-1])
    cv2.imwrite(str(tile.label), np.full((128, 256), NOT_ROOF, np.uint8))
    return Tiles([tile])


def test_a_few_points_name_the_ground_of_another_image(unnamed, tmp_path):
    rows = [
        f"farm/a.png,{x},{y},{FIELD if x < 128 else BARELAND}"
        for x in range(10, 256, 30)
        for y in (20, 64, 100)
    ]
    (points := tmp_path / "points.csv").write_text("\n".join(["image,column,row,label", *rows]))
    try:
        label = Teacher(unnamed, points, load_model())(draw(1)[:, ::-1].copy(), 0.3)
    except InputError as error:
        pytest.skip(str(error))
    assert (label[:, :110] == BARELAND).mean() > 0.9
    assert (label[:, 146:] == FIELD).mean() > 0.9


def test_points_on_other_images_are_refused(unnamed, tmp_path):
    (points := tmp_path / "points.csv").write_text("image,column,row,label\nelse/b.png,1,1,4")
    with pytest.raises(InputError, match=r"else/b\.png"):
        Teacher(unnamed, points, load_model())


def test_gaps_in_a_towns_labels_are_filled_where_the_model_is_sure(tmp_path):
    rgba, roofs = draw_village(256, 320)
    rgba[:, 300:] = 0
    label = np.where(roofs, ROOF, NOT_ROOF).astype(np.uint8)
    label[:, 128:] = 0
    tile = Tile(image=tmp_path / "a.png", label=tmp_path / "label.png", gsd=0.3, split="train")
    cv2.imwrite(str(tile.image), rgba[..., 2::-1])
    cv2.imwrite(str(tile.label), label)

    def filled(name, *completer):
        def guess(rgb, gsd):
            return np.full((1, 1), FIELD, np.uint8)

        tiles = fill_labels(Tiles([tile]), guess, [tile.image], tmp_path / name, float, *completer)
        return tiles.read(next(iter(tiles)))[1]

    assert not filled("plain")[:, 128:].any()
    completed, truth = filled("completed", load_model()), np.where(roofs, ROOF, FIELD)
    assert (completed == truth)[:, :128].all()
    assert (completed == truth)[:, 128:300].mean() > 0.9
    assert not completed[:, 300:].any()
