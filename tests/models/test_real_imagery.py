import pytest

from landwatch_contracts.cover import CLASS
from landwatch_models import model as model_module
from landwatch_models.model import load_model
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


def test_land_cover_does_not_depend_on_the_size_of_a_block(validation, monkeypatch):
    model, tile = load_model(), next(tile for tile in validation if tile.source == "kampala")
    rgb, _ = validation.read(tile)
    whole = cover_of(model, rgb, tile.gsd)[..., CLASS]
    monkeypatch.setattr(model_module, "WINDOW_PX", 448)
    assert (cover_of(model, rgb, tile.gsd)[..., CLASS] == whole).mean() > 0.99
