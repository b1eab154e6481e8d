import shutil
import zipfile
from datetime import date

import pytest

from landwatch_contracts.errors import InputError
from landwatch_geo.gather import gather_surveys
from tests.geo.scene import draw_scene

SCENE = draw_scene(resolution_m=1)
WEST, EAST = (SCENE.cut(slice(0, 60), slice(start, start + 36)) for start in (0, 36))
HEIGHTS = SCENE.with_pixels(SCENE.pixels[..., :1].astype("float32"))
MARCH, APRIL = date(2026, 3, 2), date(2026, 4, 6)


@pytest.fixture
def gather(tmp_path):
    return lambda *paths, **options: gather_surveys(paths, tmp_path / "scratch", **options)


def summary(surveys):
    return [(survey.date, [path.name for path in survey.images]) for survey in surveys]


def test_surveys_are_ordered_by_date_and_files_of_one_date_are_one(tmp_path, gather):
    names = "b 2026-04-06.tif", "مسح 20260302.TIF", "드론 2026-03-02.tiff"
    found = gather(*(SCENE.write(tmp_path / name) for name in names))
    assert summary(found) == [(MARCH, list(names[1:])), (APRIL, [names[0]])]
    assert "Overlaps show the first" in found[0].notes[0]


def test_undated_files_of_the_same_ground_are_surveys_in_the_order_given(tmp_path, gather):
    found = gather(SCENE.write(tmp_path / "z.tif"), SCENE.write(tmp_path / "a.tif"))
    assert summary(found) == [(None, ["z.tif"]), (None, ["a.tif"])]


def test_undated_tiles_are_one_survey_and_distant_files_are_not(tmp_path, gather):
    west, east = WEST.write(tmp_path / "w.tif"), EAST.write(tmp_path / "e.tif")
    far = draw_scene(resolution_m=1, corner=(335_000, 3_400_000)).write(tmp_path / "far.tif")
    (survey,) = gather(west, east)
    assert "tiles of one survey" in survey.notes[0]
    assert len(gather(west, far)) == 2


def test_a_folder_a_week_with_all_that_opendronemap_leaves_there(tmp_path, gather):
    for week in ("2026-W15", "2026-W10"):
        project = tmp_path / "flights" / week
        SCENE.write(project / "odm_orthophoto/odm_orthophoto.tif")
        SCENE.write(project / "odm_orthophoto/odm_orthophoto.original.tif")
        SCENE.write(project / "images/DJI_0001.JPG", driver="JPEG", crs=None, transform=None)
        HEIGHTS.write(project / "odm_dem/dsm.tif")
        HEIGHTS.write(project / "odm_dem/dtm.tif")
        (project / "._odm_orthophoto.tif").write_text("left by macOS")
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "flights")
    named = sorted(tmp_path.glob("flights/*/*/odm_orthophoto.tif"))
    for paths in ([tmp_path / "flights"], [tmp_path / archive], named):
        found = gather(*paths)
        assert summary(found) == [(day, ["odm_orthophoto.tif"]) for day in (MARCH, APRIL)]
        assert [[dsm.parts[-3::2] for dsm in survey.dsms] for survey in found] == [
            [("2026-W10", "dsm.tif")],
            [("2026-W15", "dsm.tif")],
        ]


def test_undated_folders_of_tiles_follow_their_numbers(tmp_path, gather):
    for week in ("week 10", "week 9"):
        WEST.write(tmp_path / "flights" / week / "w.tif")
        EAST.write(tmp_path / "flights" / week / "e.tif")
    found = gather(tmp_path / "flights")
    assert [[path.parent.name for path in s.images] for s in found] == [
        ["week 9"] * 2,
        ["week 10"] * 2,
    ]


def test_the_flag_then_the_name_then_the_folder_then_the_tag(tmp_path, gather):
    tags = {"TIFFTAG_DATETIME": "2026:01:04 10:00:00+00:00"}
    both = SCENE.write(tmp_path / "2026-01-03/x_2026-01-02.tif", tags=tags)
    assert gather(both, date=date(2026, 1, 1))[0].date.day == 1
    assert gather(both)[0].date.day == 2
    assert gather(SCENE.write(tmp_path / "2026-01-03/x.tif", tags=tags))[0].date.day == 3
    assert gather(SCENE.write(tmp_path / "plain/x.tif", tags=tags))[0].date.day == 4


@pytest.mark.parametrize("names", [("before.tif", "after.tif"), ("one/x.tif", "two/x.tif")])
def test_a_shared_day_of_export_does_not_merge_before_and_after(tmp_path, gather, names):
    tags = {"TIFFTAG_DATETIME": "2026:05:01 10:00:00"}
    paths = [SCENE.write(tmp_path / "export 2026-05-01" / name, tags=tags) for name in names]
    assert summary(gather(*paths)) == [(None, [path.name]) for path in paths]


def test_surface_models_go_to_their_dates_or_in_the_order_given(tmp_path, gather):
    images = [SCENE.write(tmp_path / f"x_{day}.tif") for day in (MARCH, APRIL)]
    plain = [HEIGHTS.write(tmp_path / name) for name in ("one.tif", "two.tif")]
    assert [survey.dsms for survey in gather(*images)] == [(), ()]
    assert [survey.dsms for survey in gather(*images, dsms=plain)] == [(plain[0],), (plain[1],)]
    with pytest.raises(InputError, match=r"which survey one\.tif belongs to"):
        gather(*images, dsms=plain[:1])
    dated = [HEIGHTS.write(tmp_path / f"x_{day}_DSM.tif") for day in (MARCH, APRIL)]
    for found in (gather(*images), gather(*images, dsms=dated[::-1]), gather(*dated, *images)):
        assert [survey.dsms for survey in found] == [(dated[0],), (dated[1],)]


def test_sidecars_travel_with_their_image(tmp_path, gather):
    image = SCENE.write(tmp_path / "a/x.jpg", driver="JPEG", worldfile=True)
    (survey,) = gather(*sorted(image.parent.iterdir()))
    assert survey.images == (image,)
    assert {path.name for path in survey.sidecars} == {"x.wld", "x.jpg.aux.xml"}


def test_a_zip_writes_nothing_outside_the_scratch_folder(tmp_path, gather):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(SCENE.write(tmp_path / "x.tif"), "x.tif")
        archive.writestr("../../../escaped.txt", "text")
        archive.writestr(str(tmp_path / "absolute.txt"), "text")
    assert len(gather(tmp_path / "a.zip")) == 1
    assert {path.name for path in tmp_path.iterdir()} == {"a.zip", "x.tif", "scratch"}


def test_a_zip_that_swells_or_is_cut_short_or_is_empty_is_refused(tmp_path, gather, monkeypatch):
    monkeypatch.setattr("landwatch_geo.limits.ARCHIVE_FREE_BYTES", 1000)
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.tif", bytes(5_000_000))
    with pytest.raises(InputError, match=r"a\.zip unpacks to 5 MB"):
        gather(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"a\.zip is damaged"):
        gather(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(InputError, match="holds no image"):
        gather(path)


def test_a_name_with_an_unclear_date_is_undated_and_says_why(tmp_path, gather):
    tags = {"TIFFTAG_DATETIME": "2026:05:01 10:00:00"}
    (survey,) = gather(SCENE.write(tmp_path / "x 01-02-2026.tif", tags=tags))
    assert survey.date is None
    assert "day and month" in survey.notes[0]


def test_undated_surface_models_go_by_their_names(tmp_path, gather):
    dsms = [HEIGHTS.write(tmp_path / f"dsm_{word}.tif") for word in ("before", "after")]
    found = gather(*(SCENE.write(tmp_path / f"ortho_{word}.tif") for word in ("before", "after")))
    assert [survey.dsms for survey in found] == [(dsms[0],), (dsms[1],)]
