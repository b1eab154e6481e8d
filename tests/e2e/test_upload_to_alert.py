import json

import geopandas
import pytest
import rasterio
import shapely
from standardwebhooks.webhooks import Webhook

import landwatch
from landwatch_platform import keys
from landwatch_platform.timeline import Timeline
from tests.servers import until

OWN_TO_THE_SERVICES = {"status", "before_survey", "after_survey"}


def assert_same_results(exported, ran):
    assert {p.name for p in exported.iterdir()} == {p.name for p in ran.iterdir()}
    for name in "findings.geojson", "buildings.geojson":
        ours, theirs = (geopandas.read_file(folder / name) for folder in (exported, ran))
        assert len(ours) == len(theirs) > 0
        ours, theirs = (
            f.iloc[f.bounds["minx"].round(7).argsort(stable=True)] for f in (ours, theirs)
        )
        columns = sorted(set(theirs.columns) - OWN_TO_THE_SERVICES - {"geometry", "id"})
        assert ours[columns].to_csv(index=False) == theirs[columns].to_csv(index=False)
        distance = shapely.hausdorff_distance(ours.geometry.to_numpy(), theirs.geometry.to_numpy())
        assert distance.max() < 1e-7
    with rasterio.open(exported / "landcover.tif") as a, rasterio.open(ran / "landcover.tif") as b:
        assert (a.read() == b.read()).all()


def test_the_services_find_what_run_finds(stack, site, receiver, farmland, tmp_path):
    stack.command("layer", "zones", farmland.zones, "--site", site)
    stack.command("layer", "register", farmland.register, "--site", site)
    said = stack.command("upload", *farmland.images, "--site", site, "--wait")
    stack.command("export", "--site", site, "--out", tmp_path / "export")
    layers = {"zones": farmland.zones, "register": farmland.register}
    landwatch.run(farmland.images, tmp_path / "run", site=site, **layers)

    assert "illegal" in said
    assert_same_results(tmp_path / "export", tmp_path / "run")
    findings = stack.findings(site)
    urgent = {i for i, finding in findings.items() if finding["verdict"] != "info"}
    until(lambda: urgent <= {finding["id"] for alert in receiver.alerts for finding in alert})
    assert all(finding["verdict"] != "info" for alert in receiver.alerts for finding in alert)
    for headers, body in receiver.posts:
        collection = Webhook(receiver.secret).verify(body, headers)
        assert collection.keys() == {"type", "features"}
        assert all(f["id"] == f["properties"]["id"] for f in collection["features"])

    entries = stack.client.call("GET", f"/sites/{site}/register")
    audited = geopandas.read_file(tmp_path / "run/register-audit.gpkg")
    assert {e["register_id"]: e["result"] for e in entries} == dict(
        zip(audited["register_id"], audited["result"], strict=True)
    )
    assert {e["date"] for e in entries if e["result"] == "confirmed"} == {"2026-07-01"}

    stack.command("upload", farmland.images[1], "--site", site, "--wait")
    assert len(stack.client.surveys(site)) == 2
    assert stack.findings(site) == findings


def test_texas_is_illegal_in_the_east(stack, site, receiver, shared_data, tmp_path):
    images = sorted((shared_data / "pairs/texas-02").glob("*.tif"))
    with rasterio.open(images[0]) as image:
        west, south, east, north = image.bounds
        half = shapely.box(west - 50, south - 50, (west + east) / 2, north + 50)
        geopandas.GeoSeries([half], crs=image.crs).to_file(zones := tmp_path / "zones.gpkg")
    stack.command("layer", "zones", zones, "--site", site, "--zones-are", "allowed")
    stack.upload(site, *images)
    stack.client.export(site, tmp_path / "export")
    landwatch.run(images, tmp_path / "run", zones=zones, zones_are="allowed")

    assert_same_results(tmp_path / "export", tmp_path / "run")
    assert {finding["verdict"] for finding in receiver.alert(1)} == {"illegal", "inspect"}


def test_a_survey_is_kept_as_a_web_mercator_cog(stack, farmland):
    site = "قرية 서울 #1?"
    stack.upload(site, farmland.images[0])
    until(lambda: stack.client.surveys(site)[0].has_cog, 120)

    with stack.backends.work() as work:
        key = keys.cog(Timeline.current(work.session, site).steps[0].preparation)
    with rasterio.MemoryFile(stack.backends.store.get(key)) as file, file.open() as cog:
        assert cog.crs.to_epsg() == 3857
        assert cog.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"


def test_a_dead_receiver_delays_no_other(stack, site, new_receiver, three_flights):
    hanging, refusing, healthy = (new_receiver() for _ in range(3))
    hanging.answering.clear()
    refusing.status = 500
    subscriptions = [stack.client.subscribe(r.url, site) for r in (hanging, refusing, healthy)]
    assert stack.client.subscribe(healthy.url, site) == subscriptions[2]

    def deliveries(number):
        return stack.client.call("GET", f"/subscriptions/{subscriptions[number].id}/deliveries")

    stack.upload(site, *three_flights.images[:2])
    alert = healthy.alert(1)
    assert deliveries(0)[0]["tries"] == 0  # Its first try is still hanging.

    until(lambda: len(refusing.refused) >= 2)
    refusing.status = 200
    assert refusing.alert(1) == alert
    assert len({headers["webhook-id"] for headers, _ in refusing.refused + refusing.posts}) == 1
    until(lambda: deliveries(1)[0]["state"] == "delivered")
    outcomes = [entry["outcome"] for entry in deliveries(1)[0]["log"]]
    assert outcomes[:2] + outcomes[-1:] == ["HTTP 500", "HTTP 500", "HTTP 200"]


def test_status_names_the_servers_and_the_services(stack):
    status = json.loads(stack.command("status", "--json"))

    assert (status["portal"], status["token"]) == (stack.home.portal_url, stack.home.token)
    copies = {name: len(ids) for name, ids in status["processes"].items()}
    assert copies.pop("segment") == 2
    others = "nats minio postgres ingest preprocess classify change-detect ledger-audit notifier"
    assert copies == dict.fromkeys([*others.split(), "portal"], 1)


@pytest.mark.parametrize("name", ["stack.json", "supervisor.conf", "nats/nats.conf"])
def test_secrets_are_readable_only_by_their_owner(stack, name):
    assert (stack.folder / name).stat().st_mode & 0o077 == 0
