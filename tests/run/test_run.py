"""`landwatch run` with the real model, on the synthetic site."""

import datetime
import json
import shutil

import geopandas
import pytest
import rasterio
import shapely
from click.testing import CliRunner

import landwatch
from landwatch.cli import main
from landwatch.synthetic import Event, draw_site
from landwatch_contracts.enums import Kind

FILES = {"findings.geojson", "buildings.geojson", "landcover.tif", "summary.json", "report.html"}


def run(*arguments):
    return CliRunner().invoke(main, ["run", *map(str, arguments)], catch_exceptions=False)


def assert_true_to(site, findings):
    """Each planted event is found once with its verdict, and nothing else is."""
    findings = findings.to_crs(site.findings.crs)
    for truth in site.findings.itertuples():
        shared = findings.intersection(truth.geometry).area / truth.geometry.area
        found = findings[shared > 0.3]
        assert list(zip(found["kind"], found["verdict"], strict=True)) == [
            (truth.kind, truth.verdict)
        ]
    assert sorted(findings["kind"]) == sorted(site.findings["kind"])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return draw_site(tmp_path_factory.mktemp("site"))


def test_the_command_writes_the_true_findings(site, tmp_path):
    layers = ["--zones", site.zones, "--register", site.register, "--parcels", site.parcels]
    result = run(*reversed(site.images), *layers, "--out", tmp_path)
    assert result.exit_code == 0 and "illegal  new_building" in result.output
    assert {path.name for path in tmp_path.iterdir()} >= FILES
    assert_true_to(site, geopandas.read_file(tmp_path / "findings.geojson"))
    later = json.loads((tmp_path / "summary.json").read_text())["surveys"][1]["alignment"]
    assert (later["east_m"], later["north_m"]) == pytest.approx(site.shifts_m[1], abs=0.15)


def test_python_gets_frames_and_one_image_gives_a_register_audit(site):
    results = landwatch.run(site.images[0], register=site.register)
    assert results.buildings.crs == results.findings.crs == "EPSG:4326"
    assert sorted(results.findings["kind"]) == ["missing_building", "unregistered_building"]
    assert set(results.register["result"]) >= {"confirmed", "missing"}


def test_a_change_of_season_alone_raises_nothing(tmp_path):
    assert landwatch.run(draw_site(tmp_path, seed=3, events=()).images).findings.empty


def test_a_house_built_over_six_surveys_is_one_finding(tmp_path):
    weeks = [datetime.date(2026, 3, 1) + datetime.timedelta(weeks=week) for week in range(7)]
    events = [Event(Kind.NEW_BUILDING, surveys_to_build=6)]
    site = draw_site(
        tmp_path, size_m=200, resolution_m=0.3, dates=weeks, events=events, seasons=False
    )
    assert_true_to(site, landwatch.run(site.images, zones=site.zones).findings)


def test_surface_models_beside_the_images_show_added_floors(tmp_path):
    site = draw_site(tmp_path, size_m=200, events=[Event(Kind.RAISED_BUILDING)], dsms=True)
    findings = landwatch.run(site.images, zones=site.zones).findings
    assert_true_to(site, findings)
    assert findings["added_floors"].tolist() == [2]


def test_cleared_trees_a_paved_field_and_an_eroded_bank(tmp_path):
    kinds = Kind.CLEARED_TREES, Kind.LOST_FIELD, Kind.ERODED_BANK
    site = draw_site(tmp_path, seed=2, resolution_m=0.3, events=[Event(kind) for kind in kinds])
    assert_true_to(site, landwatch.run(site.images).findings)


def test_undated_images_accuse_nobody_and_say_so(site, tmp_path):
    images = [tmp_path / "before.tif", tmp_path / "after.tif"]
    for source, image in zip(site.images, images, strict=True):
        shutil.copy(source, image)
        with rasterio.open(image, "r+", IGNORE_COG_LAYOUT_BREAK="YES") as file:
            file.update_tags(TIFFTAG_DATETIME="")
    results = landwatch.run(images, zones=site.zones)
    assert set(results.findings["verdict"]) == {"inspect", "info"}
    assert any("after.tif has no date" in note for note in results.notes)


def test_bad_input_gets_one_message_and_status_2(site, tmp_path):
    text = tmp_path / "notes.tif"
    text.write_text("not an image")
    norway = draw_site(tmp_path / "norway", centre=(10.7, 59.9), size_m=60, events=())
    cases = {
        "notes.tif": [text],
        "absent.tif": [tmp_path / "absent.tif"],
        "no ground in common": [site.images[0], norway.images[1]],
        "away from the imagery": [
            *site.images,
            "--register",
            site.register,
            "--zones",
            norway.zones,
        ],
        "match_iou": [*site.images, "--set", "match_iou=2"],
    }
    for expected, arguments in cases.items():
        result = run(*arguments, "--out", tmp_path / "out")
        assert (result.exit_code, len(result.output.strip().splitlines())) == (2, 1)
        assert expected in result.output and not (tmp_path / "out").exists()


def test_texas_is_illegal_in_the_east_and_inspected_in_the_west(shared_data, tmp_path):
    images = sorted((shared_data / "pairs" / "texas-02").glob("*.tif"))
    with rasterio.open(images[0]) as image:
        west, south, east, north = image.bounds
    middle = (west + east) / 2
    western_half = shapely.box(west - 0.01, south - 0.01, middle, north + 0.01)
    geopandas.GeoSeries([western_half], crs=4326).to_file(tmp_path / "zones.gpkg")
    findings = landwatch.run(images, zones=tmp_path / "zones.gpkg", zones_are="allowed").findings
    new = findings[findings["kind"] == "new_building"]
    eastern, western = new[new.bounds.minx > middle + 3e-5], new[new.bounds.maxx < middle]
    assert set(eastern["verdict"]) == {"illegal"} and set(western["verdict"]) == {"inspect"}
    assert min(len(eastern), len(western)) >= 5
