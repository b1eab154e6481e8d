import numpy as np
import pytest

from landwatch_contracts.cover import CLASS
from landwatch_models.model import HALO_PX, load_model
from landwatch_training.evaluation import ALL, evaluate
from landwatch_training.fill import cover_of
from landwatch_training.predictions import Contender
from landwatch_training.tiles import Tiles, read_tiles


@pytest.fixture(scope="module")
def validation(shared_data):
    return read_tiles(shared_data / "training").of("val")


def test_the_shipped_model_scores_what_its_card_says(validation):
    model = load_model()
    tiles = Tiles(tile for tile in validation if tile.source != "herault")
    regions = evaluate(Contender.of(model), tiles).regions
    del regions[ALL]
    assert len(regions) == 3
    for region, scores in regions.items():
        measured = {cover.name.lower(): m.iou for cover, m in scores.pixels.classes.items()}
        assert measured == pytest.approx(model.card.scores[region], abs=0.01)


def test_a_blocks_side_changes_few_pixels(validation):
    model, tile = load_model(), next(tile for tile in validation if tile.source == "kampala")
    rgb, side = validation.read(tile, model.card.resolution_m)[0], 384
    whole, west, east = (
        cover_of(model, part, model.card.resolution_m)[..., CLASS]
        for part in (rgb, rgb[:, : side + HALO_PX], rgb[:, side - HALO_PX :])
    )
    joined = np.hstack([west[:, :side], east[:, HALO_PX:]])
    pixels_a_side = len(rgb) * 1280 / 2  # A block has two such sides of its own.
    assert np.sum(joined != whole) / pixels_a_side < 0.015
    assert np.sum((joined == 0) != (whole == 0)) / pixels_a_side < 0.005
