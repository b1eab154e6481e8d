import pytest
from shapely.affinity import translate

from landwatch_contracts.enums import LandCover
from tests.analysis.scene import audit, box, iou, kinds, layer, point, survey

HOUSE, WING = box(30, 30, 12, 9), box(42, 30, 6, 9)
STREET = [box(6 + 17 * i + i * i % 5, 90 + 2 * (i % 3), 9 + i % 3, 9) for i in range(6)]


def results(flight, entries):
    return audit([flight], layer("register", entries)).register.entries["result"].tolist()


def test_each_result():
    wood, half = box(70, 10, 30, 30), box(10, 60, 9, 9)
    flight = survey(0, [HOUSE, half], land=[(wood, LandCover.TREE)])
    entries = [HOUSE, box(10, 60, 24, 9), box(70, 60, 9, 9), box(80, 20, 9, 9), box(130, 0, 9, 9)]
    assert results(flight, entries) == [
        "confirmed",
        "mismatched",
        "missing",
        "not_seen",
        "not_seen",
    ]
    findings = audit([flight], layer("register", entries)).findings
    assert set(
        zip(findings["kind"], findings["verdict"], findings["register_id"], strict=True)
    ) == {
        ("mismatched_footprint", "info", "r1"),
        ("missing_building", "info", "r2"),
    }


@pytest.mark.parametrize(
    ("roofs", "entries"),
    [
        ([HOUSE | WING], [HOUSE, WING]),
        ([HOUSE, WING], [HOUSE | WING]),
        ([box(30, 30, 24, 24) - box(36, 36, 12, 12)], [box(30, 30, 24, 24)]),
        ([HOUSE], [point(31, 31)]),
    ],
    ids=["a terrace under one roof", "one entry of two roofs", "a courtyard", "a point"],
)
def test_shapes_that_match(roofs, entries):
    flight = survey(0, roofs)
    assert set(results(flight, entries)) == {"confirmed"}
    assert kinds([flight], layer("register", entries)) == []


def test_roof_under_no_entry_counts_from_20_square_metres_even_if_it_touches():
    flight = survey(0, [HOUSE | WING, box(80, 80, 4.2, 4.2)])
    (finding,) = audit([flight], layer("register", [HOUSE])).findings.itertuples()
    assert (finding.kind, finding.verdict) == ("unregistered_building", "inspect")
    assert iou(finding.geometry, WING) > 0.9


@pytest.mark.parametrize("offset", [(1.2, -0.9), (-5.0, 6.0)])
def test_the_registers_offset_is_measured_and_raises_nothing(offset):
    moved = layer("register", [translate(roof, *offset) for roof in STREET])
    found = audit([survey(0, STREET)], moved)
    assert (found.register.offset_east_m, found.register.offset_north_m) == pytest.approx(
        offset, abs=0.2
    )
    assert found.findings.empty


def test_one_thing_is_one_finding():
    register = layer("register", [STREET[0]])
    findings = audit([survey(0, [STREET[0]]), survey(1, [HOUSE])], register).findings
    assert findings["kind"].tolist() == ["new_building", "demolished_building"]
    assert findings["registered"].tolist() == [False, True]


def test_an_extension_names_the_entry_that_it_is_built_on():
    flights = [survey(0, [HOUSE]), survey(1, [HOUSE | WING])]
    (finding,) = audit(flights, layer("register", [HOUSE])).findings.itertuples()
    assert (finding.kind, finding.register_id, finding.registered) == (
        "extended_building",
        "r0",
        False,
    )


def test_ground_that_the_last_survey_left_out_keeps_its_last_result():
    flights = [survey(0, [HOUSE]), survey(1, seen=box(60, 0, 60, 120))]
    (entry,) = audit(flights, layer("register", [HOUSE])).register.entries.itertuples()
    assert (entry.result, entry.date) == ("confirmed", "2026-01-05")


def test_the_corrected_register_leaves_the_authoritys_own_alone():
    register = layer("register", [HOUSE, box(10, 60, 24, 9), box(70, 60, 9, 9)])
    original = register.frame.copy()
    flight = survey(0, [HOUSE, box(10, 60, 9, 9), STREET[0]])
    corrected = audit([flight], register).register.corrected
    assert corrected["action"].tolist() == ["kept", "redrawn", "added"]
    assert corrected.area.tolist() == pytest.approx([108, 81, 81], abs=4)
    assert register.frame.equals(original)
