import hashlib
import json
import pickle
import shutil
from pathlib import Path

import pytest

from landwatch_contracts.errors import InputError
from landwatch_models.card import CARD_FILE, DEFAULT_FOLDER, ONNX_FILE, WEIGHTS_FILE, read_card
from landwatch_models.networks.catalogue import build_network, load_network
from landwatch_models.onnx_engine import OnnxEngine


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEFAULT_FOLDER, tmp_path / "model")


def rewrite(folder, **fields):
    path = folder / CARD_FILE
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def test_the_shipped_model_is_small_and_credits_its_data():
    card = read_card()
    assert card.data and all(source.credit for source in card.data)
    assert sum(path.stat().st_size for path in DEFAULT_FOLDER.iterdir()) < 25e6


def test_the_id_follows_the_content_and_not_the_place(folder):
    (folder / "curves.png").write_bytes(b"not part of the model")
    assert read_card(folder).id == read_card().id
    rewrite(folder, thresholds={"building_probability": 0.123})
    assert read_card(folder).id != read_card().id


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": 2}, "later release"),
        ({"format": "x"}, "not a model card"),
        ({"architecture": "os.system"}, "architecture"),
        ({"resolution_m": 0}, "resolution_m"),
        ({"classes": ["cat", "dog"]}, "classes"),
    ],
)
def test_a_bad_card_is_refused_with_its_cause(folder, fields, cause):
    rewrite(folder, **fields)
    with pytest.raises(InputError, match=cause):
        read_card(folder)


def test_a_missing_file_is_named(folder):
    (folder / ONNX_FILE).unlink()
    with pytest.raises(InputError, match=ONNX_FILE):
        read_card(folder)


def test_pickles_are_refused_and_never_run(folder):
    class Trap:
        def __reduce__(self):
            return Path.touch, (folder / "sprung",)

    for name in ONNX_FILE, WEIGHTS_FILE:
        (folder / name).write_bytes(pickle.dumps(Trap()))
    with pytest.raises(InputError, match=ONNX_FILE):
        OnnxEngine(folder / ONNX_FILE)
    with pytest.raises(InputError, match=WEIGHTS_FILE):
        load_network(folder, "light-unet")
    assert not (folder / "sprung").exists()


def test_a_light_unet_keeps_the_weights_that_released_models_have():
    weights = build_network("light-unet").state_dict()
    shapes = sorted((name, tuple(tensor.shape)) for name, tensor in weights.items())
    assert hashlib.sha256(repr(shapes).encode()).hexdigest()[:16] == "144c71a772ba3fad"
