import json

import cv2
import numpy as np
import pytest
import torch
from click.testing import CliRunner

from landwatch.cli import main
from landwatch.synthetic import draw_site
from landwatch_models.labels import NOT_ROOF, ROOF
from landwatch_training.sources import Sources
from tests.models.village import draw_village


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Tensors this small gain nothing from more, and lose much on a busy machine."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def tile_folder(tmp_path_factory):
    """Seven villages with only their buildings labelled, and no splits."""
    folder, index = tmp_path_factory.mktemp("tiles"), []
    for seed in range(7):
        rgba, roofs = draw_village(96, 176, seed)
        cv2.imwrite(str(folder / f"{seed}.png"), rgba[..., 2::-1])
        cv2.imwrite(
            str(folder / f"{seed}-label.png"), np.where(roofs, ROOF, NOT_ROOF).astype(np.uint8)
        )
        index.append(
            {"source": "<i>[b]", "image": f"{seed}.png", "label": f"{seed}-label.png", "gsd": 0.3}
        )
    (folder / "index.json").write_text(json.dumps(index))
    return folder


@pytest.fixture(scope="session")
def tiles(tile_folder):
    with Sources([tile_folder]).tiles() as tiles:
        return tiles


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return draw_site(tmp_path_factory.mktemp("site"), size_m=200, resolution_m=0.3, events=())


@pytest.fixture(scope="session")
def landwatch():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
