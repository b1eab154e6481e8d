import json
import shutil

import cv2
import numpy as np
import pytest
import shapely
from safetensors.numpy import load_file

from landwatch_contracts.errors import InputError
from landwatch_models.card import DEFAULT_FOLDER, model_files, read_card
from landwatch_models.labels import NOT_ROOF
from landwatch_training import train as train_module
from landwatch_training.averaging import partner_for
from landwatch_training.start import Start

BUDGET = "--steps", 2, "--batch", 2, "--crop", 64


@pytest.fixture(scope="module")
def trained(site, landwatch, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "delta"
    landwatch("train", site.images[0], "--register", site.register, "--out", out, *BUDGET)
    return out


def test_a_register_trains_a_model_that_run_takes(trained, site, landwatch, tmp_path):
    card = read_card(trained)
    assert card.name == "delta" and read_card().id in card.training
    assert {source.name for source in card.data} > {source.name for source in read_card().data}
    assert shapely.from_wkt(card.ground_learnt).area > 0
    assert [p.name for p in model_files(trained)] == [p.name for p in model_files(DEFAULT_FOLDER)]
    assert cv2.imread(str(trained / "curves.png")).std() > 10
    assert not (trained / "unfinished").exists()

    landwatch("run", site.images[0], "--model", trained, "--out", tmp_path)
    found = json.loads((tmp_path / "buildings.geojson").read_bytes())["features"]
    assert len(found) == pytest.approx(len(site.buildings[0]), rel=0.2)


def test_a_training_can_end_on_the_mean_with_another_model(
    trained, tile_folder, landwatch, tmp_path
):
    command = "train", tile_folder, "--out", tmp_path, "--average-with", trained, *BUDGET
    assert "cannot be averaged" in landwatch(*command, "--from", "random", status=2)
    landwatch(*command, "--learning-rate", 1e-12)
    own, other, mean = (
        load_file(folder / "network.safetensors")["head.bias"]
        for folder in (DEFAULT_FOLDER, trained, tmp_path)
    )
    assert np.abs(own - other).max() > 1e-5
    assert mean == pytest.approx((own + other) / 2, abs=1e-6)
    card, partner = read_card(tmp_path), read_card(trained)
    assert partner.id in card.training
    assert shapely.from_wkt(card.ground_learnt).equals(shapely.from_wkt(partner.ground_learnt))


def test_an_unrelated_model_is_no_partner_for_averaging():
    start, fresh = Start.choose(), Start.choose(origin="random").network(0)
    with pytest.raises(InputError, match="cannot be averaged"):
        partner_for(start, fresh, start.model)


def test_a_finished_model_is_never_overwritten(trained, tile_folder, landwatch):
    before = read_card(trained).id
    for command in "train", "refine", "tune":
        assert "already holds a model" in landwatch(
            command, tile_folder, "--out", trained, status=2
        )
    assert read_card(trained).id == before


def test_only_the_same_command_goes_on_after_an_interruption(
    tile_folder, landwatch, tmp_path, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = "train", tile_folder, "--out", tmp_path, *BUDGET
    with monkeypatch.context() as patch:
        patch.setattr(train_module, "write_model", interrupt)
        landwatch(*command, status=1)
    assert "other data or settings" in landwatch(*command, "--seed", 1, status=2)
    landwatch(*command)
    assert json.loads((tmp_path / "history.json").read_bytes())["step"] == 2


def test_evaluate_reports_scores_and_keeps_names_as_text(tile_folder, landwatch, tmp_path):
    assert "<i>[b]" in landwatch("evaluate", tile_folder, "--split", "all", "--out", tmp_path)
    (model,) = json.loads((tmp_path / "evaluation.json").read_bytes())["models"]
    scores = model["regions"]["<i>[b]"]
    assert scores["classes"]["building"]["iou"] > 0.8 and scores["per_building_f1"] > 0.9
    assert sum(map(sum, scores["confusion"].values())) == 7 * 96 * 176
    page = (tmp_path / "evaluation.html").read_text()
    assert "<i>" not in page and "&lt;i&gt;" in page
    assert page.count("data:image/jpeg") == 4 and "false positive" in page


def test_compare_trains_each_once_on_one_split(tile_folder, landwatch, tmp_path):
    command = "compare", tile_folder, "--out", tmp_path, "--train", "light-unet:random"
    budget = "--steps", 4, "--crop", 96
    landwatch(*command, *budget)
    written = (tmp_path / "light-unet-random" / "card.json").stat().st_mtime_ns
    landwatch(*command, *budget, "--train", "random-forest", "--train", "svm", "--model", "default")

    assert (tmp_path / "light-unet-random" / "card.json").stat().st_mtime_ns == written
    models = json.loads((tmp_path / "evaluation.json").read_bytes())["models"]
    ious = {m["name"]: m["regions"]["<i>[b]"]["classes"]["building"]["iou"] for m in models}
    assert list(ious) == ["light-unet-random", "random-forest", "svm", "default"]
    assert min(ious["random-forest"], ious["svm"]) > 0.5


def test_refine_finds_a_wrong_label_and_trains_without_it(tile_folder, landwatch, tmp_path):
    data, out = shutil.copytree(tile_folder, tmp_path / "data"), tmp_path / "out"
    cv2.imwrite(str(data / "3-label.png"), np.full((96, 176), NOT_ROOF, np.uint8))
    command = "refine", data, "--out", out, *BUDGET
    assert "--drop" in landwatch(*command)
    page = (out / "review.html").read_text()
    assert page.split('type="checkbox" value="')[1].startswith('data/3"')
    assert not (out / "card.json").exists()

    (listed := tmp_path / "dropped.txt").write_text("data/0\n")
    assert "not a training tile" in landwatch(*command, "--drop", listed, status=2)
    assert "Dropped 1 of 5" in landwatch(*command, "--drop-share", 0.2)
    assert 'value="data/3" checked' in (out / "review.html").read_text()
    assert read_card(out).name == "out"


def test_tune_repairs_bad_thresholds(tile_folder, landwatch, tmp_path):
    model = shutil.copytree(DEFAULT_FOLDER, tmp_path / "model")
    card = json.loads((model / "card.json").read_bytes())
    card["thresholds"] = {"least_footprint_m2": 5000, "match_iou": 0.7}
    (model / "card.json").write_text(json.dumps(card))
    output = landwatch(
        "tune", tile_folder, "--model", model, "--out", tmp_path / "tuned", "--patience", 3
    )

    thresholds = read_card(tmp_path / "tuned").thresholds
    assert thresholds["least_footprint_m2"] <= 20 and thresholds["match_iou"] == 0.7
    genetic, random = (
        line.split()[2:] for line in output.splitlines() if "algorithm" in line or "random" in line
    )
    assert genetic[0] == random[0] and float(genetic[2]) > 0.85


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("index.json", b"{", "not an index of tiles"),
        ("index.json", b"[]", "No tile is in"),
        ("6.png", b"text", "6.png is missing or is not an image"),
        ("6-label.png", cv2.imencode(".png", np.full((96, 176), 255, np.uint8))[1], "not a label"),
        ("6-label.png", cv2.imencode(".png", np.ones((9, 9), np.uint8))[1], "not a label"),
    ],
    ids=["json", "empty", "image", "values", "size"],
)
def test_bad_tiles_get_one_message(tile_folder, landwatch, tmp_path, name, content, cause):
    data = shutil.copytree(tile_folder, tmp_path / "data")
    (data / name).write_bytes(bytes(content))
    assert cause in landwatch("train", data, "--out", tmp_path / "out", status=2)


def test_bad_arguments_get_one_message(tile_folder, site, landwatch, tmp_path):
    for arguments, cause in [
        (["train", site.images[0]], "has no labels"),
        (["train", tile_folder, "--register", site.register], "only tiles were given"),
        (["train", tile_folder, "--from", tmp_path], "not a model folder"),
        (
            ["train", tile_folder, "--from", DEFAULT_FOLDER, "--architecture", "segnet"],
            "not a segnet",
        ),
        (["compare", tile_folder, "--train", "resnet"], "no architecture 'resnet'"),
    ]:
        assert cause in landwatch(*arguments, "--out", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()


def test_the_classifier_is_trained_beside_an_unchanged_segmenter(tile_folder, landwatch, tmp_path):
    data, out = shutil.copytree(tile_folder, tmp_path / "data"), tmp_path / "out"
    for seed in 2, 3:  # Roofs that these labels call wrong.
        cv2.imwrite(str(data / f"{seed}-label.png"), np.full((96, 176), NOT_ROOF, np.uint8))
    landwatch("train-classifier", data, "--out", out, "--scenes", 12, "--steps", 3)

    same = {
        p.name: p.read_bytes() == (DEFAULT_FOLDER / p.name).read_bytes() for p in model_files(out)
    }
    assert [name for name in same if same[name]] == ["network.onnx", "network.safetensors"]
    scores = read_card(out).classifier_scores["<i>[b]"]
    assert (scores["candidates"], scores["wrong"]) == (4, 0)
    assert scores["building_recall"] >= 0.75
