import cv2
import numpy as np
import pytest

from landwatch.synthetic import draw_site
from tests.geo.scene import draw_scene
from tests.servers import until


def states(stack, site):
    return {survey.name: survey.state for survey in stack.client.surveys(site)}


def test_bad_objects_fail_with_their_message_and_the_queue_moves_on(stack, site, farmland):
    picture = np.random.default_rng(0).integers(0, 255, (400, 400, 3), np.uint8)
    good = farmland.images[0]
    objects = {
        "notes.tif": b"This is not an image.",
        "holiday.png": cv2.imencode(".png", picture)[1].tobytes(),
        good.name: good.read_bytes(),
    }
    for name, data in objects.items():
        stack.backends.store.put(f"uploads/{site}/{name}", data)

    expected = {"notes.tif": "failed", "holiday.png": "failed", good.name: "done"}
    until(lambda: states(stack, site) == expected)
    errors = {survey.name: survey.error for survey in stack.client.surveys(site)}
    assert "georeference" in errors["holiday.png"]
    for name in "notes.tif", "holiday.png":
        assert name in errors[name]
        assert "scratch" not in errors[name]


def test_a_file_that_fails_late_fails_only_itself(stack, site, farmland, tmp_path):
    whole = farmland.images[0].read_bytes()
    (cut := tmp_path / "cut_2026-01-01.tif").write_bytes(whole[: len(whole) // 2])

    said = stack.command("upload", cut, "--site", site, "--wait", status=2)
    stack.upload(site, farmland.images[0])

    assert "cut_2026-01-01.tif" in said
    assert "Traceback" not in said
    assert states(stack, site)[farmland.images[0].name] == "done"


def test_a_refused_file_that_is_put_right_is_no_longer_listed(stack, site, tmp_path):
    def listed():
        failed = stack.client.call("GET", "/failed-surveys")
        return [survey["name"] for survey in failed if survey["site"] == site]

    scene = draw_scene()
    undated = scene.write(tmp_path / "undated.tif", crs=None)
    stack.backends.store.put(f"uploads/{site}/undated.tif", undated.read_bytes())
    until(lambda: listed() == ["undated.tif"])

    stack.command("upload", undated, "--site", site, "--crs", scene.crs, "--wait")

    assert listed() == []


def test_what_belongs_to_another_place_is_refused(stack, site, farmland, tmp_path):
    aswan = draw_site(tmp_path, size_m=130, resolution_m=0.3, centre=(32.9, 24), events=())
    stack.upload(site, farmland.images[0])

    survey = stack.command("upload", aswan.images[1], "--site", site, status=2)
    layer = stack.command("layer", "zones", aswan.zones, "--site", site, status=2)

    assert "another site" in survey
    assert "away from the imagery" in layer
    assert stack.client.call("GET", f"/sites/{site}/layers") == []

    assert stack.command("upload", aswan.images[1], "--site", site, status=2) == survey
    stack.command("survey", "withdraw", farmland.images[0].name, "--site", site)
    (accepted,) = stack.upload(site, aswan.images[1])
    assert stack.upload(site, aswan.images[1])[0].id == accepted.id
    assert [s.state for s in stack.client.surveys(site)] == ["withdrawn", "failed", "done"]
    back = stack.command("survey", "restore", farmland.images[0].name, "--site", site, status=2)
    assert "nowhere near" in back


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["upload", "absent.tif", "--site", "x"], "absent.tif does not exist"),
        (["layer", "zones", "absent.gpkg", "--site", "x"], "absent.gpkg does not exist"),
        (["export", "--site", "nowhere", "--out", "unused"], "There is no site nowhere"),
        (["survey", "list", "--site", "nowhere"], "There is no site nowhere"),
        (["survey", "withdraw", "a.tif", "--site", "nowhere"], "There is no site nowhere"),
        (["doubts", "dropped", "--site", "nowhere"], "nowhere has no doubted tiles"),
        (["survey", "list", "--site", "../x"], "cannot name a site"),
        (["subscribe", "not a url"], "url"),
    ],
)
def test_bad_arguments_get_one_message(stack, arguments, words):
    assert words.lower() in stack.command(*arguments, status=2).lower()
