from dataclasses import replace

import pytest
import shapely

from landwatch_analysis.promotion import try_candidate
from landwatch_analysis.site_layers import in_wgs84
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import ImageryOptions, open_orthophoto
from landwatch_geo.layer_reader import read_layer
from landwatch_geo.preprocess import preprocess
from landwatch_models.model import load_model


@pytest.fixture(scope="module")
def survey(site):
    orthophoto, image = open_orthophoto(site.images[:1]), {}
    grid = Grid.at(*orthophoto.centre, 0.3)
    coverage = preprocess(orthophoto, (), ImageryOptions(), grid, (), image, {}).coverage
    return image, coverage, grid, read_layer(LayerKind.REGISTER, site.register)


def model_with(**fields):
    model = load_model()
    return replace(model, card=model.card.model_copy(update=fields))


def test_a_worse_model_fails_and_a_better_or_equal_one_passes(survey):
    good, poor = model_with(), model_with(thresholds={"least_footprint_m2": 150})
    trial = try_candidate(poor, good, *survey)
    assert not trial.passed and trial.current_iou > 0.8
    assert try_candidate(good, poor, *survey).passed
    assert try_candidate(good, good, *survey).passed


def test_ground_that_a_model_learnt_from_is_not_scored(survey, site):
    _, coverage, grid, _ = survey
    west, south, east, _ = coverage.bounds
    half = shapely.box(west, south, east, site.buildings[0].centroid.y.median())
    learnt = model_with(ground_learnt=in_wgs84(half, grid).wkt)
    whole = try_candidate(model_with(), model_with(), *survey).area_m2
    assert 0 < try_candidate(learnt, model_with(), *survey).area_m2 < 0.8 * whole

    everything = model_with(ground_learnt=in_wgs84(coverage, grid).wkt)
    assert try_candidate(model_with(), everything, *survey).area_m2 == whole
    with pytest.raises(InputError, match="cannot be scored"):
        try_candidate(everything, model_with(), *survey)


def test_a_model_of_another_resolution_is_refused(survey):
    with pytest.raises(InputError, match="resolution"):
        try_candidate(model_with(resolution_m=0.5), model_with(), *survey)
