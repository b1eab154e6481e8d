import pytest
import shapely

from landwatch_geo.alignment import Alignment
from tests.analysis.scene import GROUND, audit, box, layer, point, survey

HOUSE = box(30, 30, 12, 9)
ELSEWHERE = box(80, 80, 30, 30)
FORBIDDEN = layer("zones", [GROUND], buildable=[False])


@pytest.fixture(scope="module")
def flights():
    return [survey(0), survey(1, [HOUSE])]


def ruling(surveys, *layers):
    findings = audit(surveys, *layers).findings
    (finding,) = findings[findings["kind"] == "new_building"].itertuples()
    return finding.verdict, finding.rule


def zones(*pairs, **options):
    shapes, buildable = zip(*pairs, strict=True)
    return layer("zones", shapes, buildable=list(buildable), **options)


def assets(shape, buffer_m):
    return layer("assets", [shape], buffer_m=[buffer_m])


PIPELINE = shapely.LineString([point(0, 20), point(120, 20)])
CASES = {
    "no zones": ([], "inspect", "no_zones"),
    "forbidden": ([FORBIDDEN], "illegal", "forbidden_ground"),
    "buildable": ([zones((GROUND, True))], "inspect", "not_forbidden"),
    "no value": ([zones((GROUND, None))], "inspect", "not_forbidden"),
    "conflicting": ([zones((GROUND, False), (GROUND, True))], "inspect", "not_forbidden"),
    "in no zone": ([zones((ELSEWHERE, False))], "inspect", "not_forbidden"),
    "outside the allowed": (
        [zones((ELSEWHERE, True), elsewhere_forbidden=True)], "illegal", "forbidden_ground",
    ),
    "1.5 m from the line": ([zones((box(28.5, 0, 90, 120), False))], "inspect", "near_boundary"),
    "2.5 m from the line": ([zones((box(27.5, 0, 90, 120), False))], "illegal", "forbidden_ground"),
    "across two forbidden zones with a sliver between": (
        [zones((box(0, 0, 35, 120), False), (box(35.02, 0, 85, 120), False))],
        "illegal", "forbidden_ground",
    ),
    "registered": ([FORBIDDEN, layer("register", [HOUSE])], "inspect", "registered"),
    "a point entry": ([FORBIDDEN, layer("register", [point(35, 35)])], "inspect", "registered"),
    "in a line's buffer": ([assets(PIPELINE, 15)], "illegal", "asset_buffer"),
    "at a buffer's edge": ([assets(PIPELINE, 11)], "inspect", "near_boundary"),
    "outside a buffer": ([assets(PIPELINE, 9)], "inspect", "no_zones"),
    "in a point's buffer": ([assets(point(20, 35), 20)], "illegal", "asset_buffer"),
    "far from any asset": ([assets(point(5000, 0), 20)], "inspect", "no_zones"),
    "far from the allowed": (
        [zones((box(5000, 0, 99, 99), True), elsewhere_forbidden=True)],
        "illegal", "forbidden_ground",
    ),
    "on a polygon": ([assets(GROUND, 0)], "illegal", "asset_buffer"),
    "in a buffer on buildable ground": (
        [zones((GROUND, True)), assets(PIPELINE, 15)], "illegal", "asset_buffer",
    ),
    "zones of another place": (
        [zones((box(90_000, 0, 99, 99), True), elsewhere_forbidden=True)], "inspect", "no_zones",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("layers", "verdict", "rule"), CASES.values(), ids=CASES)
def test_construction(flights, layers, verdict, rule):
    assert ruling(flights, *layers) == (verdict, rule)


@pytest.mark.parametrize(
    ("doubt", "rule"),
    [
        ({"alignment": Alignment(state="failed")}, "unaligned"),
        ({"alignment": Alignment(state="reference")}, "unaligned"),
        ({"dated": False}, "undated"),
        ({"alignment": Alignment(state="aligned", east_m=6)}, "near_boundary"),
    ],
)
def test_a_doubtful_survey_accuses_nobody(flights, doubt, rule):
    five_metres_in = zones((box(25, 0, 95, 120), False))
    assert ruling(flights, five_metres_in)[0] == "illegal"
    assert ruling([flights[0], survey(1, [HOUSE], **doubt)], five_metres_in) == ("inspect", rule)


def test_a_finding_records_its_place_and_the_layers_behind_it(flights):
    parcels = layer("parcels", [box(0, 0, 33, 120), box(33, 0, 87, 120)])
    (finding,) = audit(
        flights, FORBIDDEN, parcels, layer("register", [point(999, 0)])
    ).findings.itertuples()
    assert (finding.parcel_id, finding.patch, finding.registered) == ("p1", "E660N6840-21", False)
    assert finding.layer_versions == "parcels=v1, register=v1, zones=v1"
    assert (
        finding.reason == "A new building on forbidden ground (zone z0). It is not in the register."
    )


def test_findings_are_clipped_to_the_boundary(flights):
    assert audit(flights, layer("boundary", [ELSEWHERE])).findings.empty
    (area_m2,) = audit(flights, layer("boundary", [box(36, 0, 50, 50)])).findings["area_m2"]
    assert area_m2 == pytest.approx(54, abs=1)
