import json

import geopandas
import numpy as np
import pytest
import rasterio

from landwatch_contracts.enums import NO_DATA, LandCover, LayerKind
from landwatch_reports import land_cover
from landwatch_reports.outputs import write_outputs
from tests.reports import small_site
from tests.reports.small_site import GRID, HOUSE, box, findings, layer, site_results


def summary_in(out):
    return json.loads((out / "summary.json").read_text())


def test_the_five_files_hold_the_results(tmp_path):
    write_outputs(site_results(), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "buildings.geojson",
        "findings.geojson",
        "landcover.tif",
        "report.html",
        "summary.json",
    ]
    for name in ("findings", "buildings"):
        read = geopandas.read_file(tmp_path / f"{name}.geojson")
        assert read.crs == "EPSG:4326"
        assert read.to_crs(GRID.crs).geometry[0].hausdorff_distance(HOUSE) < 0.002

    summary = summary_in(tmp_path)
    assert [(s["date"], s["shift_m"], s["residual_m"]) for s in summary["surveys"]] == [
        ("2026-03-01", 0, 0),
        ("2026-07-01", 5, 0.1),
    ]
    assert summary["surveys"][1]["quality"]["resolution_m"] == 0.1
    assert summary["surveys"][1]["class_areas_m2"]["building"] == 300
    assert summary["transitions_m2"]["field"]["building"] == 300
    assert list(summary["patch_ssim"].values()) == [0.62]
    assert list(summary["stage_seconds"]) == ["segment", "report"]


def test_land_cover_is_put_together_from_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(land_cover, "CHUNK_PX", 256)
    monkeypatch.setattr(land_cover, "OVERVIEWS_FROM_PX", 300)
    write_outputs(site_results(), tmp_path)
    with rasterio.open(tmp_path / "landcover.tif") as file:
        assert np.array_equal(file.read(1), small_site.classes(built=True))
        assert (file.crs, file.nodata) == (GRID.crs, NO_DATA)
        assert tuple(file.bounds) == GRID.outline(small_site.EXTENT).bounds
        assert len({file.colormap(1)[value] for value in LandCover}) == 6
        assert file.overviews(1)


def test_polygons_are_joined_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(land_cover, "POLYGONS_A_BATCH", 3)
    assert len(GRID.blocks_under(HOUSE)) == 4
    write_outputs(site_results(), tmp_path, polygons=True)
    polygons = geopandas.read_file(tmp_path / "landcover.gpkg")
    assert sorted(zip(polygons["class"], polygons["area_m2"], strict=True)) == [
        ("building", 300),
        ("field", 7500),
        ("field", 19_700),
        ("water", 2000),
    ]


def test_a_register_gives_its_audit_and_a_corrected_copy(tmp_path):
    write_outputs(site_results(register=small_site.register_audit()), tmp_path)
    audit = geopandas.read_file(tmp_path / "register-audit.gpkg")
    assert audit["result"].tolist() == ["confirmed", "missing", "not_seen"]
    corrected = geopandas.read_file(tmp_path / "register-corrected.gpkg")
    assert corrected["action"].tolist() == ["kept", "added"]
    assert summary_in(tmp_path)["register"]["agreement"] == 0.5


def test_a_boundary_clips_files_and_figures_alike(tmp_path):
    boundary = layer(
        LayerKind.BOUNDARY, [box(80, 10, 300, 210).difference(box(200, 100, 220, 120))]
    )
    write_outputs(site_results(layers={LayerKind.BOUNDARY: boundary}), tmp_path)
    with rasterio.open(tmp_path / "landcover.tif") as file:
        counted = np.bincount(file.read(1).ravel()) * GRID.pixel_m2
        assert file.shape == (200, 220)
    expected = {"building": 150, "field": 10_200, "water": 550}
    summary = summary_in(tmp_path)
    for name, area_m2 in expected.items():
        assert counted[LandCover[name.upper()]] == area_m2
        assert summary["surveys"][1]["class_areas_m2"][name] == area_m2
    assert summary["transitions_m2"]["field"]["building"] == 150
    assert geopandas.read_file(tmp_path / "buildings.geojson")["area_m2"].tolist() == [150]


def test_a_latest_survey_outside_the_boundary_leaves_an_empty_map(tmp_path):
    first, second = site_results().surveys
    west = {
        block: r for block, r in second.cover.items() if r.window.left == small_site.EXTENT.left
    }
    second = type(second)(**vars(second) | {"cover": west, "coverage": box(0, 0, 78, 300)})
    layers = {LayerKind.BOUNDARY: layer(LayerKind.BOUNDARY, [box(250, 0, 400, 100)])}
    results = site_results(surveys=[first, second], layers=layers, findings=findings([]))
    write_outputs(results, tmp_path, polygons=True)
    with rasterio.open(tmp_path / "landcover.tif") as file:
        assert np.unique(file.read()).tolist() == [NO_DATA]
    assert geopandas.read_file(tmp_path / "landcover.gpkg").empty


@pytest.mark.parametrize("name", ["findings", "buildings"])
def test_bare_ground_gives_empty_collections(tmp_path, name):
    results = site_results(surveys=site_results().surveys[:1], findings=findings([]))
    write_outputs(results, tmp_path)
    assert json.loads((tmp_path / f"{name}.geojson").read_text()) == {
        "type": "FeatureCollection",
        "features": [],
    }
