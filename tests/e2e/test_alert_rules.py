"""Successive audits of one house, stored by ledger-audit's own code and sent by the notifier."""

import pytest
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.findings import COLUMNS
from landwatch_ledger_audit.findings import store_findings
from landwatch_platform.work import Backends


@pytest.fixture
def audit(stack, site):
    backends = Backends(stack.backends.settings, "ledger-audit")

    def audit(area_m2, verdict="inspect"):
        house = shapely.box(300_000, 3_400_000, 300_010, 3_400_000 + area_m2 / 10)
        fields = {"id": f"{site}-{area_m2}", "kind": "new_building", "verdict": verdict}
        record = dict.fromkeys(COLUMNS) | fields | {"area_m2": area_m2, "geometry": house}
        with backends.work() as work:
            store_findings(work, site, GeoDataFrame([record], crs=32636))

    yield audit
    backends.engine.dispose()


def heard(receiver, count):
    receiver.alert(count)
    return [(f["area_m2"], f["verdict"], f["status"]) for (f,) in receiver.alerts]


def test_a_finding_alerts_again_only_if_it_grows_or_worsens(stack, site, receiver, audit):
    for area_m2 in 100, 100, 110, 95, 125:
        audit(area_m2)
    for verdict in "illegal", "inspect", "illegal":
        audit(125, verdict)
    audit(200, "illegal")

    expected = [(100, "inspect"), (125, "inspect"), (125, "illegal"), (200, "illegal")]
    assert heard(receiver, 4) == [(*news, "open") for news in expected]
    assert stack.findings(site).keys() == {f"{site}-100"}


def test_growth_reopens_a_resolved_finding_but_not_a_dismissed_one(stack, site, receiver, audit):
    def review(status):
        reviews = f"/sites/{site}/findings/{site}-100/reviews"
        stack.client.call("POST", reviews, json={"status": status})

    audit(100)
    review("resolved")
    audit(100, "illegal")
    assert len(stack.findings(site, status="resolved", verdict="inspect")) == 1

    audit(150)
    assert len(stack.findings(site, status="open")) == 1

    review("dismissed")
    audit(300, "illegal")
    (dismissed,) = stack.findings(site, status="dismissed").values()
    assert dismissed["area_m2"] == 150
    assert heard(receiver, 2) == [(100, "inspect", "open"), (150, "inspect", "open")]
