import numpy as np
import pytest
from geopandas import GeoDataFrame

from landwatch_analysis.identity import carry_ids, first_ids, needs_alert
from tests.analysis.scene import box, point


def findings(*rows):
    return GeoDataFrame(list(rows), columns=["id", "kind", "geometry"], geometry="geometry")


def test_ids_follow_overlap_within_a_family():
    stored = findings(
        ("grows", "new_building", box(0, 0, 5, 5)),
        ("better-known", "unregistered_building", box(20, 0, 9, 9)),
        ("other-kind", "cleared_trees", box(40, 0, 9, 9)),
        ("a-point", "missing_building", point(60, 0)),
    )
    fresh = findings(
        ("a", "new_building", box(0, 0, 15, 9)),
        ("b", "new_building", box(20, 0, 9, 9)),
        ("c", "new_building", box(40, 0, 9, 9)),
        ("d", "missing_building", point(60, 0.1)),
    )
    assert carry_ids(fresh, stored)["id"].tolist() == ["grows", "better-known", "c", "a-point"]


def test_an_id_is_never_given_twice():
    stored = findings(("a", "new_building", box(0, 0, 20, 9)))
    fresh = findings(
        ("a", "new_building", box(0, 0, 5, 9)), ("b", "new_building", box(5, 0, 15, 9))
    )
    smaller, larger = carry_ids(fresh, stored)["id"]
    assert larger == "a" != smaller


def test_a_standing_finding_comes_before_a_withdrawn_one():
    stored = findings(
        ("a", "new_building", box(0, 0, 9, 9)), ("b", "new_building", box(0, 0, 9, 5))
    )
    fresh = findings(("a", "new_building", box(0, 0, 9, 9)))
    assert carry_ids(fresh, stored)["id"].tolist() == ["a"]
    assert carry_ids(fresh, stored, last=np.array([True, False]))["id"].tolist() == ["b"]


def test_first_ids_repeat_within_a_site_and_differ_between_sites():
    twins = findings(*[("", "missing_building", box(0, 0, 5, 5))] * 2)
    assert first_ids("north", twins) == first_ids("north", twins)
    assert len({*first_ids("north", twins), *first_ids("south", twins)}) == 4


@pytest.mark.parametrize(
    ("now", "alerted", "expected"),
    [
        (("inspect", 100), (None, None), True),
        (("inspect", 110), ("inspect", 100), False),
        (("inspect", 130), ("inspect", 100), True),
        (("illegal", 100), ("inspect", 100), True),
        (("inspect", 100), ("illegal", 100), False),
    ],
)
def test_only_news_is_alerted(now, alerted, expected):
    assert needs_alert(*now, *alerted) is expected
