import shutil

import cv2
import numpy as np
import pytest

from landwatch_contracts.errors import InputError
from landwatch_models.card import DEFAULT_FOLDER
from landwatch_models.model import load_model
from landwatch_models.networks.verifier_net import torch_verifier
from landwatch_models.verifier import BATCH, WEIGHTS_FILE, candidate_crop, joint_confidence
from tests.models.village import draw_village


@pytest.fixture(scope="module")
def crops():
    """Of roofs, and of the same outlines on empty ground."""
    rgba, roofs = draw_village(420, 420)
    contours, _ = cv2.findContours(roofs.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    empty = np.tile(rgba[:14], (30, 1, 1))
    return np.array(
        [[candidate_crop(image, c[:, 0] + 0.5) for c in contours] for image in (rgba, empty)]
    )


def test_tells_roofs_from_empty_ground(crops):
    roofs, ground = map(load_model().verifier, crops)
    assert roofs.mean() > 0.5 > ground.max()
    assert (roofs[:, None] > ground).mean() > 0.95


def test_torch_and_onnx_runtime_agree(crops):
    crops = np.concatenate(crops)
    assert len(crops) > BATCH
    ours = torch_verifier(DEFAULT_FOLDER / WEIGHTS_FILE, "cpu")(crops)
    assert ours == pytest.approx(load_model().verifier(crops), abs=0.01)


def test_the_two_networks_have_an_equal_say():
    assert joint_confidence([0.9, 0.9, 1], [0.1, 0.9, 0]) == pytest.approx([0.5, 0.9, 0.5])


def test_a_model_needs_no_classifier_but_a_wrong_one_is_refused(tmp_path):
    folder = shutil.copytree(
        DEFAULT_FOLDER, tmp_path / "m", ignore=shutil.ignore_patterns("verifier.*")
    )
    assert load_model(folder).verifier is None
    shutil.copyfile(folder / "network.onnx", folder / "verifier.onnx")
    with pytest.raises(InputError, match="verifier"):
        load_model(folder)
