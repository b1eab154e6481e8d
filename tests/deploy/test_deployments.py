"""One site's life: restored from the first schema under the chart, then moved to Compose."""

import json
import shutil
from contextlib import closing

import pytest

from landwatch_contracts.routes import Service
from landwatch_platform.backup import FILES, read_index
from landwatch_platform.model_store import shipped_model_id
from tests.deploy.containers import from_chart, from_compose
from tests.deploy.deployment import Deployment
from tests.deploy.first_schema import ARCHIVE, SITE
from tests.deploy.prometheus import dashboard_queries, running_prometheus
from tests.e2e.receiver import Receiver
from tests.ops.waiting import until


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("backups")


@pytest.fixture(scope="module")
def receiver():
    with closing(Receiver()) as receiver:
        yield receiver


@pytest.fixture(scope="module")
def under_chart(tmp_path_factory, folder, receiver):
    """What the restored site showed. It is then backed up with a survey half done."""
    shutil.unpack_archive(ARCHIVE, old := folder / "old")
    with closing(Deployment(tmp_path_factory.mktemp("chart"), from_chart)) as system:
        system.start_all()
        status, said = system.run("bootstrap", "restore", old)
        assert status == 0, said
        client = system.client
        shown = {"findings": (findings := client.findings(SITE))}
        shown["reviews"] = client.call("GET", f"/sites/{SITE}/findings/{findings[0]['id']}/reviews")
        client.export(SITE, folder / "export")
        assignment = {"model": shipped_model_id(), "force": True}
        client.call("PUT", f"/sites/{SITE}/model", json=assignment)
        assert client.settle(SITE, 120).settled
        client.subscribe(receiver.url)

        shown["stopped"] = system.stop("segment")
        client.upload(SITE, list(old.glob("*.tif")))
        until(lambda: client.surveys(SITE)[-1].state == "mapping", "the survey to be cut")
        status, said = system.run("bootstrap", "backup", folder / "new")
        assert status == 0, said
    return shown


@pytest.fixture(scope="module")
def under_compose(tmp_path_factory, folder, under_chart):
    with closing(Deployment(tmp_path_factory.mktemp("compose"), from_compose)) as system:
        system.start_all()
        status, said = system.run("bootstrap", "restore", folder / "new")
        assert status == 0, said
        yield system


def test_the_chart_s_services_open_data_of_the_first_schema(under_chart, folder):
    expected = json.loads((folder / "old/expected.json").read_text())
    assert expected["findings"]
    for before, now in zip(expected["findings"], under_chart["findings"], strict=True):
        assert now["geometry"] == before["geometry"]
        assert now["properties"].items() >= before["properties"].items()
    assert under_chart["reviews"][0].items() >= expected["review"].items()
    exported = json.loads((folder / "export/findings.geojson").read_text())["features"]
    assert [found["id"] for found in exported] == [found["id"] for found in expected["findings"]]


def test_sigterm_is_a_clean_exit(under_chart):
    assert under_chart["stopped"] == 0


def test_compose_s_services_finish_what_was_in_flight_at_the_backup(
    under_compose, under_chart, receiver
):
    client, confirmed = under_compose.client, under_chart["findings"][0]["id"]
    assert client.settle(SITE, 120).settled
    latest = client.surveys(SITE)[-1]
    (new,) = (finding for finding in receiver.alert(1) if finding["kind"] == "new_building")
    assert (latest.state, new["after_survey"]) == ("done", latest.id)
    reviews = f"/sites/{SITE}/findings/{confirmed}/reviews"
    client.call("POST", reviews, json={"status": "resolved"})  # Numbering goes on.
    assert {review["status"] for review in client.call("GET", reviews)} == {"confirmed", "resolved"}


def test_a_restore_destroys_nothing_and_trusts_no_damaged_file(under_compose, folder):
    status, said = under_compose.run("bootstrap", "restore", folder / "old")
    assert status == 2 and "would destroy" in said
    assert len(under_compose.client.surveys(SITE)) == 3
    (folder / "old" / FILES / read_index(folder / "old").tables["findings"].sha256).write_text("")
    status, said = under_compose.run("bootstrap", "restore", folder / "old")
    assert status == 2 and "the copy of findings, is damaged" in said


def test_prometheus_takes_the_rules_and_fills_every_panel(under_compose, tmp_path):
    targets = {name: under_compose.local(name, "127.0.0.1:9464") for name in Service}
    with running_prometheus(tmp_path, targets) as ask:
        for query in dashboard_queries():
            if "> 0" not in query:  # That panel is empty while nothing fails.
                until(lambda query=query: ask("query", query=query)["result"], query, 60)
        assert all(rule["health"] != "err" for rule in ask("rules")["groups"][0]["rules"])
        under_compose.stop("minio")
        alerts = until(lambda: [a for a in ask("alerts")["alerts"] if "check" in a["labels"]], "it")
    assert {(a["labels"]["alertname"], a["labels"]["check"]) for a in alerts} == {
        ("LandwatchCannotWork", "store")
    }
