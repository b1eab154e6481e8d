import datetime

import cv2
import geopandas
import numpy as np
import pytest
import rasterio
from rasterio.features import geometry_mask

from landwatch.synthetic import DEFAULT_EVENTS, Event, draw_site
from landwatch_contracts import cover
from landwatch_contracts.enums import Kind
from landwatch_models.model import load_model

SMALL = {"size_m": 200, "resolution_m": 0.5}


def pixels(path):
    with rasterio.open(path) as file:
        return file.read()


def inside(path, geometry):
    with rasterio.open(path) as file:
        return geometry_mask([geometry], file.shape, file.transform, invert=True)


def test_a_seed_gives_the_same_first_survey_whatever_happens_later(tmp_path):
    busy = draw_site(tmp_path / "busy", **SMALL)
    quiet = draw_site(tmp_path / "quiet", events=(), **SMALL)
    other = draw_site(tmp_path / "other", seed=2, **SMALL)
    assert np.array_equal(pixels(busy.images[0]), pixels(quiet.images[0]))
    assert not np.array_equal(pixels(busy.images[0]), pixels(other.images[0]))
    assert quiet.findings.empty


def test_the_files_lie_where_they_are_asked_to_and_say_that_they_are_synthetic(tmp_path):
    site = draw_site(tmp_path, centre=(127.0, 37.5), shifts_m=[(0, 0), (3, -4)], **SMALL)
    with rasterio.open(site.images[0]) as first, rasterio.open(site.images[1]) as second:
        assert first.lnglat() == pytest.approx((127.0, 37.5), abs=1e-5)
        assert np.subtract(second.bounds, first.bounds).tolist() == [3, -4, 3, -4]
        assert "Synthetic" in first.tags()["TIFFTAG_IMAGEDESCRIPTION"]
    assert site.images[1].name == "synthetic-delta_2026-07-01.tif"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_layers_bear_out_the_truth(tmp_path, seed):
    events = (*DEFAULT_EVENTS, Event(Kind.NEW_BUILDING, ground="asset"))
    site = draw_site(tmp_path, seed=seed, events=events, size_m=200, resolution_m=1)
    zones, assets, register = (
        geopandas.read_file(path).to_crs(site.findings.crs)
        for path in (site.zones, site.assets, site.register)
    )
    buffers = assets.buffer(assets["buffer_m"]).union_all()
    forbidden = zones[~zones["buildable"]].union_all().union(buffers)
    for finding in site.findings.itertuples():
        assert finding.geometry.intersects(forbidden) == (finding.verdict == "illegal")
        listed = register.contains(finding.geometry.centroid).any()
        assert listed == (finding.kind in (Kind.DEMOLISHED_BUILDING, Kind.MISSING_BUILDING))


def test_a_house_rises_in_stages_and_the_surface_model_shows_added_floors(tmp_path):
    dates = [datetime.date(2026, month, 1) for month in range(1, 6)]
    events = [Event(Kind.NEW_BUILDING, surveys_to_build=4), Event(Kind.RAISED_BUILDING, survey=4)]
    site = draw_site(
        tmp_path, dates=dates, events=events, dsms=True, shifts_m=[(0, 0)] * 5, **SMALL
    )
    new, raised = site.findings.geometry
    stages = [houses[houses.contains(new.centroid)]["stage"].tolist() for houses in site.buildings]
    assert stages == [[], ["foundations"], ["slab"], ["walls"], ["roofed"]]
    added = pixels(site.dsms[4])[0] - pixels(site.dsms[3])[0]
    roof = inside(site.dsms[4], raised)
    assert np.median(added[roof]) - np.median(added) == pytest.approx(6, abs=0.1)


def test_too_many_events_for_the_ground_are_refused(tmp_path):
    with pytest.raises(ValueError, match="Raise size_m"):
        draw_site(tmp_path, events=[Event(Kind.ERODED_BANK)] * 9, **SMALL)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_model_reads_every_roof_with_a_wide_margin(tmp_path, seed):
    model = load_model()
    site = draw_site(
        tmp_path,
        seed=seed,
        size_m=200,
        resolution_m=model.card.resolution_m,
        shifts_m=[(0, 0)] * 2,
    )
    image = site.images[1]
    rgba = cv2.cvtColor(pixels(image).transpose(1, 2, 0), cv2.COLOR_RGB2RGBA)
    building = model.segment(rgba)[..., cover.BUILDING] / 255
    roofs = [inside(image, house) for house in site.buildings[1].geometry]
    assert min(building[roof].mean() for roof in roofs if roof.sum() > 500) > 0.65
    truth, found = np.any(roofs, axis=0), building > 0.5
    assert (truth & found).sum() / (truth | found).sum() > 0.8
