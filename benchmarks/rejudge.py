"""Times judging and storing 100,000 findings again after a change of zones, on real servers.

usage: python -m benchmarks.rejudge

The findings are new buildings on a lattice. The change turns a tenth of them illegal.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from landwatch_analysis.audit import audit_site
from landwatch_analysis.changes import Change, change_frame
from landwatch_contracts.enums import Kind, LayerKind
from landwatch_ledger_audit.findings import store_findings
from landwatch_platform.bootstrap import bootstrap
from landwatch_platform.settings import Settings
from landwatch_platform.work import Backends
from tests.analysis.scene import GRID, THRESHOLDS, box, layer, survey
from tests.servers import real_servers

ACROSS, DOWN, SPACING_M, ZONE_M = 400, 250, 25, 250


def main(backends: Backends) -> None:
    ground = box(0, 0, ACROSS * SPACING_M, DOWN * SPACING_M)
    surveys = [replace(survey(week), coverage=ground) for week in (0, 1)]
    houses = [box(5 + x * SPACING_M, 5 + y * SPACING_M, 12, 9) for x, y in np.ndindex(ACROSS, DOWN)]
    new = [Change(Kind.NEW_BUILDING, house, 0.9, "week-0", "week-1") for house in houses]
    changes = [change_frame([], GRID), change_frame(new, GRID)]
    squares = np.ndindex(ACROSS * SPACING_M // ZONE_M, DOWN * SPACING_M // ZONE_M)
    zones = shapely.segmentize(
        [box(x * ZONE_M, y * ZONE_M, ZONE_M, ZONE_M) for x, y in squares], 25
    )
    draw = np.random.default_rng(0).random(len(zones))
    for name, forbidden_share in ("First audit", 0.3), ("After the change", 0.4):
        version = layer("zones", zones, buildable=list(draw > forbidden_share))
        layers = {LayerKind.ZONES: replace(version, version=str(forbidden_share))}
        started = time.perf_counter()
        findings = audit_site("site", surveys, changes, layers, THRESHOLDS).findings
        judged = time.perf_counter()
        with backends.work(name) as work:
            store_findings(work, "site", findings)
        illegal = (findings["verdict"] == "illegal").sum()
        print(
            f"{name}: {len(findings):,} findings, {illegal:,} illegal; judged in "
            f"{judged - started:.1f} s, stored in {time.perf_counter() - judged:.1f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, real_servers(Path(folder)) as fields:
        bootstrap(settings := Settings(**fields))
        main(Backends(settings, "ledger-audit"))
