import shutil

import cv2
import numpy as np
import rasterio
from rasterio.windows import Window

from landwatch.synthetic import Event, draw_site
from landwatch_contracts.enums import Kind
from landwatch_contracts.manifest import Manifest, SourceFile
from landwatch_platform import keys
from landwatch_platform.sources import keep_source
from tests.servers import until


def cut_in_three(image, folder):
    with rasterio.open(image) as whole:
        edges = [whole.width * i // 3 for i in range(4)]
        for i in range(3):
            window = Window(edges[i], 0, edges[i + 1] - edges[i], whole.height)
            shape = {"width": window.width, "height": window.height}
            profile = whole.meta | shape | {"transform": whole.window_transform(window)}
            with rasterio.open(
                path := folder / f"tile {i}+é_2026-03-01.tif", "w", **profile
            ) as tile:
                tile.write(whole.read(window=window))
            yield path


def done(stack, site, count):
    def surveys():
        found = [survey for survey in stack.client.surveys(site) if survey.state == "done"]
        return len(found) == count and found

    return until(surveys)


def test_a_later_tile_makes_a_new_revision(stack, site, farmland, tmp_path):
    *first, last = cut_in_three(farmland.images[0], tmp_path)
    for tile in first:
        stack.backends.store.put_file(f"uploads/{site}/{tile.name}", tile)
    until(lambda: len(done(stack, site, 1)[0].files) == 2)

    stack.backends.store.put_file(f"uploads/{site}/{last.name}", last)
    until(lambda: len(done(stack, site, 1)[0].files) == 3)

    *earlier, latest = stack.client.surveys(site)
    assert {survey.state for survey in earlier} == {"replaced"}
    assert latest.revision == len(earlier) + 1


def test_a_name_that_is_overwritten_gives_a_second_survey(stack, site, three_flights):
    for count, image in enumerate(three_flights.images[:2], 1):
        stack.backends.store.put_file(f"uploads/{site}/odm_orthophoto.tif", image)
        surveys = done(stack, site, count)

    assert len({survey.files[0].sha256 for survey in surveys}) == 2
    assert [finding["kind"] for finding in stack.findings(site).values()] == ["new_building"]


def test_a_zip_of_two_dates_gives_two_surveys(stack, site, three_flights, tmp_path):
    (tmp_path / "flights").mkdir()
    for image in three_flights.images[:2]:
        shutil.copy(image, tmp_path / "flights")
    archive = shutil.make_archive(tmp_path / "spring", "zip", tmp_path / "flights")

    stack.backends.store.put_file(f"uploads/{site}/spring.zip", archive)

    assert [str(survey.date) for survey in done(stack, site, 2)] == ["2026-03-01", "2026-05-01"]


def test_a_mirrored_project_gives_its_orthophoto_alone(stack, site, farmland):
    photo = cv2.imencode(".jpg", np.full((64, 64, 3), (40, 90, 160), np.uint8))[1].tobytes()
    objects = {
        "odm_orthophoto/odm_orthophoto.tif": farmland.images[0].read_bytes(),
        "images/DJI_0001.JPG": photo,
        "log.json": b"{}",
    }
    for name, data in objects.items():
        stack.backends.store.put(f"uploads/{site}/flight 2026-03-01/{name}", data)

    (survey,) = done(stack, site, 1)

    assert (survey.name, str(survey.date)) == ("odm_orthophoto.tif", "2026-03-01")
    assert len(stack.client.surveys(site)) == 1


def test_the_sweep_finds_a_manifest_that_nobody_announced(stack, site, farmland):
    image = farmland.images[0]
    with stack.backends.work() as work:
        manifest = Manifest(
            files=[SourceFile(name=image.name, sha256=keep_source(work, site, image))]
        )
        work.store.put(keys.manifest(site, manifest.id(site)), manifest.model_dump_json().encode())

    assert done(stack, site, 1)[0].name == image.name


def test_a_surface_model_that_comes_later_shows_a_raised_building(stack, site, tmp_path):
    events = [Event(Kind.RAISED_BUILDING, survey=1, floors=2)]
    drawn = draw_site(tmp_path, size_m=130, resolution_m=0.3, events=events, dsms=True)
    (tmp_path / "apart").mkdir()
    later = shutil.move(drawn.dsms[1], tmp_path / "apart")

    stack.upload(site, *drawn.images)
    assert stack.findings(site, kind="raised_building") == {}
    stack.command("upload", later, "--site", site, "--wait")

    (raised,) = stack.findings(site, kind="raised_building").values()
    assert raised["added_floors"] == 2
