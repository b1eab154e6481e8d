import pytest

from landwatch_contracts.enums import LandCover
from landwatch_geo.alignment import Alignment
from tests.analysis.scene import GROUND, audit, box, iou, kinds, survey

HOUSE, WING = box(30, 30, 12, 9), box(42, 30, 6, 9)
EAST_HALF = box(60, 0, 60, 120)


def only(surveys):
    (finding,) = audit(surveys).findings.itertuples()
    return finding


def test_a_new_building():
    finding = only([survey(0), survey(1, [HOUSE])])
    assert (finding.kind, finding.area_m2) == ("new_building", pytest.approx(108, abs=1))
    assert (finding.before_date, finding.after_date) == ("2026-01-05", "2026-01-12")


def test_an_extension_is_the_added_part():
    finding = only([survey(0, [HOUSE]), survey(1, [HOUSE | WING])])
    assert finding.kind == "extended_building" and iou(finding.geometry, WING) > 0.9


def test_a_roof_that_leans_a_metre_is_no_extension():
    assert kinds([survey(0, [box(30, 30, 30, 12)]), survey(1, [box(30, 31.2, 30, 12)])]) == []


@pytest.mark.parametrize("old_m", [2.1, 3.6, 6, 12])
def test_a_large_building_on_a_small_one_is_never_missed(old_m):
    finding = only([survey(0, [box(30, 30, old_m, 9)]), survey(1, [box(30, 30, 24, 9)])])
    assert iou(finding.geometry, box(30 + old_m, 30, 24 - old_m, 9)) > 0.95


def test_an_aligned_survey_sets_right_what_an_unaligned_one_found():
    old, astray = box(80, 80, 9, 9), [box(95, 80, 9, 9), box(45, 30, 12, 9)]
    flights = [survey(0, [old]), survey(1, astray, alignment=Alignment(state="failed"))]
    assert len(kinds(flights)) == 3
    finding = only([*flights, survey(2, [old, HOUSE])])
    assert finding.before_survey == "week-0" and iou(finding.geometry, HOUSE) > 0.95


def test_a_demolition():
    assert kinds([survey(0, [HOUSE]), survey(1)]) == ["demolished_building"]


def test_a_building_that_the_model_missed_on_one_date_has_not_changed():
    assert kinds([survey(0, missed=[HOUSE]), survey(1, [HOUSE]), survey(2, missed=[HOUSE])]) == []


def test_a_roof_that_trees_have_overgrown_is_not_demolished():
    assert kinds([survey(0, [HOUSE]), survey(1, land=[(HOUSE.buffer(3), LandCover.TREE)])]) == []


def test_a_building_hidden_for_one_week_is_neither_new_nor_gone():
    assert kinds([survey(0, [HOUSE]), survey(1), survey(2, [HOUSE])]) == []


def test_ground_not_seen_is_never_demolished_or_new():
    whole = survey(0, [HOUSE])
    assert kinds([whole, survey(1, seen=EAST_HALF), survey(2, [HOUSE])]) == []
    assert kinds([survey(0, seen=EAST_HALF), survey(1, [HOUSE])]) == []


def test_each_place_is_compared_with_the_last_survey_that_saw_it():
    flights = [survey(0), survey(1), *(survey(week, seen=EAST_HALF) for week in range(2, 7))]
    assert only([*flights, survey(7, [HOUSE])]).before_survey == "week-1"


def test_a_house_that_shows_only_faintly_for_weeks_is_still_new():
    rising = [survey(week, unclear=[HOUSE]) for week in range(1, 6)]
    finding = only([survey(0), *rising, survey(6, [HOUSE])])
    assert (finding.kind, finding.before_survey) == ("new_building", "week-0")


def test_a_house_built_over_six_surveys_is_one_finding():
    stages = [survey(week, [box(30, 30, 3.9 * week, 9)]) for week in range(1, 7)]
    finding = only([survey(0), *stages, survey(7, [box(30, 30, 23.4, 9)])])
    assert finding.kind == "new_building" and iou(finding.geometry, box(30, 30, 23.4, 9)) > 0.95


def test_a_house_that_grows_by_slivers_is_found_in_the_end():
    stages = [survey(week, [box(30, 30, 12 + 1.5 * week, 9)]) for week in range(3)]
    assert kinds(stages) == ["extended_building"]


def test_an_extension_a_year_later_is_a_finding_of_its_own():
    flights = [survey(0), survey(1, [HOUSE]), survey(60, [HOUSE | WING])]
    assert kinds(flights) == ["extended_building", "new_building"]


def test_a_new_neighbour_is_a_finding_of_its_own():
    flights = [survey(0), survey(1, [HOUSE]), survey(2, [HOUSE, WING])]
    assert kinds(flights) == ["new_building", "new_building"]


def test_a_new_building_that_is_pulled_down_no_longer_holds():
    assert kinds([survey(0), survey(1, [HOUSE]), survey(2), survey(3)]) == ["demolished_building"]


def test_added_floors_count_from_the_ground_whatever_the_datum():
    low = survey(0, [HOUSE], heights=[(GROUND, 20), (HOUSE, 3)])
    same = survey(1, [HOUSE], heights=[(GROUND, 35), (HOUSE, 3)])
    high = survey(2, [HOUSE], heights=[(GROUND, 12), (HOUSE, 9.2)])
    assert kinds([low, same]) == []
    finding = only([low, same, high])
    assert (finding.kind, finding.added_height_m, finding.added_floors) == (
        "raised_building",
        6.2,
        2,
    )


def test_a_floor_a_week_adds_up_in_one_finding():
    weeks = [survey(week, [HOUSE], heights=[(HOUSE, 3 + 3 * week)]) for week in range(4)]
    assert only(weeks).added_floors == 3
