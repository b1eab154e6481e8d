import pytest

from landwatch_analysis.compare import compare
from landwatch_contracts.enums import LandCover
from landwatch_geo.patches import patch_names
from tests.analysis.scene import SOUTH, THRESHOLDS, WEST, audit, box, iou, kinds, survey

PLOT = box(45, 45, 30, 30)  # On the corner of four blocks.
CANAL, BANK = box(0, 30, 120, 9), box(30, 39, 45, 3.6)


@pytest.mark.parametrize(
    ("was", "now", "kind"),
    [
        (LandCover.TREE, LandCover.BARELAND, "cleared_trees"),
        (LandCover.FIELD, LandCover.STREET, "lost_field"),
        (LandCover.FIELD, LandCover.BARELAND, "lost_field"),
    ],
)
def test_a_plot_that_changes_is_one_finding(was, now, kind):
    flights = [survey(0, land=[(PLOT, was)]), survey(1, land=[(PLOT, now)])]
    (finding,) = audit(flights).findings.itertuples()
    assert (finding.kind, finding.verdict) == (kind, "inspect")
    assert iou(finding.geometry, PLOT) > 0.9


def test_a_ploughed_field_is_not_lost_even_if_the_model_calls_it_bare():
    assert kinds([survey(0), survey(1, land=[(PLOT, LandCover.BARELAND)], furrows=[PLOT])]) == []


def test_a_lost_field_holds_until_it_is_field_again():
    bare = [survey(week, land=[(PLOT, LandCover.BARELAND)]) for week in (1, 2)]
    assert kinds([survey(0), *bare]) == ["lost_field"]
    assert kinds([survey(0), *bare, survey(3)]) == []


def test_land_that_looks_the_same_has_not_changed_whatever_its_class():
    before, after = survey(0, land=[(PLOT, LandCover.TREE)]), survey(1)
    after.image.update(before.image)
    assert kinds([before, after]) == []


def test_a_bank_is_eroded_but_a_flooded_field_is_not():
    before = survey(0, land=[(CANAL, LandCover.WATER)])
    after = survey(1, land=[(CANAL | BANK | PLOT, LandCover.WATER)])
    (finding,) = audit([before, after]).findings.itertuples()
    assert finding.kind == "eroded_bank" and iou(finding.geometry, BANK) > 0.8


def test_areas_transitions_and_patch_scores():
    after = survey(1, land=[(PLOT, LandCover.STREET)], seen=box(0, 0, 120, 90))
    summary = compare(after, [survey(0)], THRESHOLDS).summary
    assert summary.class_areas_m2["street"] == summary.transitions_m2["field"]["street"] == 900
    assert summary.transitions_m2["field"]["field"] == 120 * 90 - 900
    changed, same = patch_names([WEST + 50, WEST + 110], [SOUTH + 50] * 2)
    assert summary.patch_ssim.keys() == {changed, same}
    assert summary.patch_ssim[changed] < 0.93 and summary.patch_ssim[same] > 0.99
