import cv2
import numpy as np

from landwatch_models.labels import ANY, NOT_ROOF, ROOF
from landwatch_training import scenery, sensor
from landwatch_training.crops import Batches
from landwatch_training.tiles import Tile, Tiles


def chequered(folder):
    """White roofs on black, with the western half for training and trees in the eastern."""
    roofs = (np.indices((256, 256)) // 32).sum(0) % 2 == 0
    label = np.where(roofs, ROOF, NOT_ROOF).astype(np.uint8)
    label[:, 128:] = 4
    cv2.imwrite(str(folder / "image.png"), roofs.astype(np.uint8) * 255)
    cv2.imwrite(str(folder / "label.png"), label)
    files = {"image": folder / "image.png", "label": folder / "label.png", "gsd": 0.15}
    halves = {"train": (0, 0, 128, 256), "val": (128, 0, 256, 256)}
    return Tiles(Tile(**files, split=split, window=window) for split, window in halves.items())


def test_crops_keep_labels_in_place_and_held_out_labels_out(tmp_path, monkeypatch):
    monkeypatch.setattr(sensor, "recolour", lambda rgb, random: rgb)
    for name in "lay_road", "dig_canal", "cast_shadows", "drift_sand":
        monkeypatch.setattr(scenery, name, lambda *_: None)
    rgb, label = (x.numpy() for x in Batches(chequered(tmp_path).of("train"), 0.3, 40, 64, 0)[0])

    assert set(np.unique(label & ANY)) == {0, ROOF, NOT_ROOF}
    assert ((rgb[..., 0] > 127) == (label & ANY == ROOF))[label > 0].mean() > 0.96


def test_a_batch_depends_on_its_seed_and_step_alone(tiles):
    batches = Batches(tiles, 0.3, 2, 64, 0)
    third = batches[3][0]
    assert not third.equal(batches[4][0])
    assert third.equal(Batches(tiles, 0.3, 2, 64, 0)[3][0])
    assert not third.equal(Batches(tiles, 0.3, 2, 64, 1)[3][0])
