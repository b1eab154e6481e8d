import json

import cv2
import numpy as np
import pytest

from landwatch_contracts.errors import InputError
from landwatch_models.labels import NOT_ROOF, ROOF

PNG = cv2.imencode(".png", np.zeros((4, 4, 3), np.uint8))[1].tobytes()


@pytest.fixture
def call(stack, workshop):
    return lambda method, path, **rest: stack.client.call(
        method, f"/sites/{workshop}{path}", **rest
    )


@pytest.fixture
def review(call):
    return lambda finding, status, **rest: call(
        "POST", f"/findings/{finding['id']}/reviews", json={"status": status, **rest}
    )


def test_the_queue_skips_nothing_while_it_is_worked_through(call, review, findings):
    page, seen = call("GET", "/queue", params={"limit": 2}), []
    assert page["total"] == len(findings) > 4
    while page["items"]:
        seen += page["items"]
        review(page["items"][0], "confirmed")
        page = call("GET", "/queue", params={"limit": 2, "after": page["next"] or "99999:"})

    assert [item["id"] for item in seen] == [finding["id"] for finding in findings]
    assert seen[0]["verdict"] == "illegal"
    assert call("GET", "/queue")["total"] == len(findings) // 2


def test_the_queue_filters_and_the_dashboard_counts(call, review, findings):
    first, second, *_ = findings
    review(first, "assigned", assignee="민준")
    review(second, "dismissed")

    def ids(**filters):
        return [item["id"] for item in call("GET", "/queue", params=filters)["items"]]

    assert ids(assignee="민준") == ids(verdict="illegal") == [first["id"]]
    assert ids(search=first["parcel_id"].lower()) == [first["id"]]
    assert ids(status="dismissed") == [second["id"]]
    assert ids(search="%") == []
    board = call("GET", "/dashboard")
    today = {"open": len(findings) - 2, "assigned": 1, "dismissed": 1}
    assert {k: n for k, n in list(board["statuses_by_day"].values())[-1].items() if n} == today
    assert {k: n for k, n in board["counts"]["illegal"].items() if n} == {
        "assigned": 1,
        "dismissed": 1,
    }
    assert sum(board["kinds"].values()) == len(findings) - 1
    assert [survey["findings"]["illegal"] for survey in board["surveys"]] == [0, 1]
    assert sum(board["surveys"][0]["class_areas_m2"].values()) == pytest.approx(200**2, rel=0.05)
    assert 0.8 < board["agreement"] < 1


def test_notes_photos_and_decisions_are_kept_with_who_and_when(
    new_http, workshop, review, findings
):
    http = new_http("inspector", [workshop])
    case, other = (f"/api/sites/{workshop}/findings/{each['id']}" for each in findings[2:4])
    http.post(
        f"{case}/notes", data={"text": "سقف جديد"}, files={"photos": ("a.html", PNG)}
    ).raise_for_status()
    review(findings[2], "dismissed", grounds="permitted", note="Permit 7")

    *_, note, decision = http.get(f"{case}/case").json()["history"]
    assert (note["author"], note["text"]) == ("inspector", "سقف جديد")
    assert (decision["author"], decision["grounds"], decision["text"]) == (
        "admin",
        "permitted",
        "Permit 7",
    )
    assert note["at"] < decision["at"]
    photo = http.get(f"{case}/photos/{note['photos'][0]}")
    assert (photo.content, photo.headers["content-type"]) == (PNG, "image/png")
    assert http.get(f"{other}/photos/{note['photos'][0]}").status_code == 404
    drawing = {"photos": ("a.png", b"<svg onload='alert(1)'/>", "image/png")}
    assert "a.png is not a JPEG" in http.post(f"{case}/notes", files=drawing).json()["detail"]
    assert http.post(f"{case}/notes", data={"text": " "}).status_code == 422


def test_decisions_become_tiles_for_both_networks(stack, workshop, review, findings, tmp_path):
    from landwatch_models.model import load_model
    from landwatch_training.reviewed_examples import COPIES, with_reviewed
    from landwatch_training.sources import Sources
    from landwatch_training.verifier_examples import plain_examples

    out = tmp_path / "examples"
    assert "no example" in stack.command("examples", "--site", workshop, "--out", out, status=2)
    real, false, permitted = [each for each in findings if each["kind"] == "new_building"]
    review(real, "confirmed")
    review(real, "resolved")
    review(false, "dismissed", grounds="not_there")
    review(permitted, "dismissed", grounds="permitted")

    stack.command("examples", "--site", workshop, "--out", out)

    with Sources([out]).tiles() as tiles:
        labels = {tile.image.stem: tiles.read(tile)[1] for tile in tiles.of("train")}
        proposed = plain_examples(load_model(), tiles)
        candidates = with_reviewed(proposed, tiles, 0.3)
    assert {name: label.max() for name, label in labels.items()} == {
        f"{real['id']}-before": NOT_ROOF,
        f"{real['id']}-after": ROOF,
        f"{false['id']}-before": NOT_ROOF,
        f"{false['id']}-after": NOT_ROOF,
    }
    roof_m2 = np.count_nonzero(labels[f"{real['id']}-after"]) * 0.3**2
    assert roof_m2 == pytest.approx(real["area_m2"], rel=0.05)
    assert candidates.is_building.tolist() == [True, False] + [True] * COPIES + [False] * COPIES
    found, judged = (candidates.crops[number, ..., 3] > 0 for number in (0, 2))
    assert (found & judged).sum() > 0.75 * (found | judged).sum()
    stack.command("examples", "--site", workshop, "--out", out, status=2)


def test_doubted_tiles_are_kept_or_dropped_for_refine(stack, workshop, call, tmp_path):
    from landwatch_training.overlays import Overlay
    from landwatch_training.pages import write_review

    def send(*names):
        worst = [
            Overlay(name, 1 / n, "data:image/jpeg;base64,/9j/") for n, name in enumerate(names, 1)
        ]
        write_review(worst, (), 10, tmp_path)
        stack.command("doubts", "send", tmp_path, "--site", workshop)

    send("a/1+0+0", "حقل/2+0+0", "a/3+0+0")
    first, second, _ = call("GET", "/doubts")
    call("PUT", f"/doubts/{first['number']}", json={"dropped": False})
    assert call("PUT", f"/doubts/{second['number']}", json={"dropped": True})["author"] == "admin"
    send("a/1+0+0", "حقل/2+0+0", "a/3+0+0")
    assert stack.command("doubts", "dropped", "--site", workshop) == "حقل/2+0+0\n"

    send("b/1+0+0")
    assert [(tile["tile"], tile["dropped"]) for tile in call("GET", "/doubts")] == [
        ("b/1+0+0", None)
    ]
    page = json.loads((tmp_path / "doubts.json").read_text())
    page["tiles"][0]["picture"] = "data:text/html,<script>"
    with pytest.raises(InputError, match="JPEG"):
        call("POST", "/doubts", json=page)
