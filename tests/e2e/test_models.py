import json
import shutil

from landwatch_models.card import DEFAULT_FOLDER, read_card
from landwatch_platform import keys
from landwatch_platform.timeline import Timeline


def push(stack, folder, **changes):
    shutil.copytree(DEFAULT_FOLDER, folder)
    card = json.loads((folder / "card.json").read_text())
    (folder / "card.json").write_text(json.dumps(card | changes))
    model = read_card(folder).id
    assert model in stack.command("model", "push", folder)
    return model


def timeline(stack, site):
    with stack.backends.work() as work:
        return Timeline.current(work.session, site)


def test_a_model_is_promoted_only_if_it_is_no_worse(stack, site, farmland, tmp_path):
    equal = push(stack, tmp_path / "equal", name="equal")
    push(stack, tmp_path / "worse", name="worse", thresholds={"building_probability": 0.999})
    stack.upload(site, *farmland.images)
    assert "--force" in stack.command("model", "assign", equal, "--site", site, status=2)
    stack.command("layer", "register", farmland.register, "--site", site)
    first, findings = timeline(stack, site), stack.findings(site)

    assert "scores worse" in stack.command("model", "assign", "worse", "--site", site, status=2)
    assert stack.client.site(site).model == read_card().id

    stack.command("model", "assign", equal, "--site", site, "--wait")
    second = timeline(stack, site)
    assert second.model == equal
    for before, after in zip(first.steps, second.steps, strict=True):
        assert before.preparation == after.preparation
        assert before.mapping != after.mapping
    assert stack.findings(site) == findings
    assert site in stack.command("model", "list")

    stack.command("model", "rollback", "--site", site, "--wait")
    assert timeline(stack, site) == first
    assert "nothing to roll back" in stack.command("model", "rollback", "--site", site, status=2)


def test_a_model_of_another_resolution_gets_its_own_grid(stack, site, three_flights, tmp_path):
    coarse = push(stack, tmp_path / "coarse", name="coarse", resolution_m=0.35)
    stack.upload(site, *three_flights.images[:2])
    first, houses = timeline(stack, site), stack.findings(site, kind="new_building")

    stack.command("model", "assign", coarse, "--site", site, "--force", "--wait")

    preparations = {step.preparation for step in (*first.steps, *timeline(stack, site).steps)}
    assert len(preparations) == 4
    assert stack.findings(site, kind="new_building").keys() == houses.keys() != set()


def test_a_broken_model_is_not_stored(stack, tmp_path):
    shutil.copytree(DEFAULT_FOLDER, broken := tmp_path / "broken")
    (broken / "network.onnx").write_bytes(b"not a network")

    assert "network.onnx" in stack.command("model", "push", broken, status=2)
    assert read_card(broken).id not in stack.command("model", "list")


def test_a_model_that_fails_withdraws_nothing(stack, site, three_flights, tmp_path):
    lost = push(stack, tmp_path / "lost", name="lost")
    stack.backends.store.put(keys.model(lost), b"damaged in the bucket")
    stack.upload(site, *three_flights.images[:2])
    findings = stack.findings(site)

    said = stack.command("model", "assign", lost, "--site", site, "--force", "--wait", status=1)
    assert "must be replayed or withdrawn" in said
    assert stack.findings(site) == findings != {}

    stack.command("model", "rollback", "--site", site, "--wait")
    assert {survey.state for survey in stack.client.surveys(site)} == {"done"}
    assert stack.findings(site) == findings
