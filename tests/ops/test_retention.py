import datetime

from landwatch_contracts.ids import file_sha256
from landwatch_platform import keys
from landwatch_platform.tables.columns import now
from landwatch_platform.work import Backends
from landwatch_preprocess.retention import expire_site
from landwatch_preprocess.tidy import tidy
from tests.ops.waiting import until


def test_retention_spares_evidence_and_the_site_goes_on(stack, site, three_flights):
    backends, store = Backends(stack.backends.settings, "preprocess"), stack.backends.store
    stack.client.layer(site, "zones", three_flights.zones)
    stack.upload(site, *three_flights.images)
    until(stack.is_idle, "the COGs")
    first, _, _ = surveys = stack.client.surveys(site)
    blocks = store.etags("preparations/")

    def kept(after=datetime.timedelta(seconds=1)):
        with backends.work() as work:
            expire_site(work, site, now() + after)
        hashes = map(file_sha256, (*three_flights.images, three_flights.zones))
        *originals, zones = (bool(store.etag(keys.source(site, sha256))) for sha256 in hashes)
        assert zones and originals == [survey.has_cog for survey in stack.client.surveys(site)]
        return originals

    def dismiss(survey):
        (finding,) = (i for i, f in stack.findings(site).items() if f["after_survey"] == survey.id)
        stack.client.call(
            "POST", f"/sites/{site}/findings/{finding}/reviews", json={"status": "dismissed"}
        )

    assert kept() == [True, True, True]  # Each is the before or after of an illegal building.
    dismiss(surveys[1])
    assert kept(-datetime.timedelta(days=1)) == [True, True, True]
    assert kept() == [False, True, True]
    dismiss(surveys[2])
    assert kept() == [False, False, True]
    assert all(key.endswith("cog.tif") for key in blocks.keys() - store.etags("preparations/"))

    # Without its reference the site is aligned afresh, the second survey from its blocks.
    stack.command("survey", "withdraw", first.id, "--site", site)
    assert stack.client.settle(site, 90).settled
    assert [s.state for s in stack.client.surveys(site)] == ["withdrawn", "done", "done"]
    until(stack.is_idle, "the COGs")
    found = stack.findings(site, status=["open", "dismissed"]).values()
    assert [f["status"] for f in found if f["after_survey"] == surveys[2].id] == ["dismissed"]
    assert stack.client.call("GET", "/dead-letters") == []


def test_the_pieces_of_a_finished_survey_go(stack, site, farmland, tmp_path):
    stack.upload(site, farmland.images[0])
    until(stack.is_idle, "the COG")
    assert stack.backends.store.etags(keys.PIECES)
    settings = stack.backends.settings.model_copy(update={"imagery_days": 1e-9})
    tidy(Backends(settings, "preprocess"))
    assert stack.backends.store.etag(keys.source(site, file_sha256(farmland.images[0])))
    assert not stack.backends.store.etags(keys.PIECES)
    stack.client.export(site, tmp_path / "out")
    assert (tmp_path / "out/buildings.geojson").stat().st_size > 1000
