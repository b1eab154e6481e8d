import pytest

from landwatch_models.labels import describe
from landwatch_portal.lessons import labels_for

NO, YES = "not a building", "building"


@pytest.mark.parametrize(
    ("kind", "status", "grounds", "labels"),
    [
        ("new_building", "confirmed", None, {"before": NO, "after": YES}),
        ("new_building", "dismissed", "not_there", {"before": NO, "after": NO}),
        ("new_building", "dismissed", "unchanged", {"before": YES, "after": YES}),
        ("new_building", "dismissed", "permitted", {}),
        ("new_building", "dismissed", None, {}),
        ("new_building", "open", "not_there", {}),
        ("demolished_building", "confirmed", None, {"before": YES, "after": NO}),
        ("missing_building", "dismissed", "unchanged", {"after": YES}),
        ("unregistered_building", "dismissed", "not_there", {"after": NO}),
        ("cleared_trees", "dismissed", "unchanged", {"before": "tree", "after": "tree"}),
        ("mismatched_footprint", "confirmed", None, {}),
    ],
)
def test_a_decision_labels_only_what_it_knows(kind, status, grounds, labels):
    taught = labels_for(kind, status, grounds)
    assert {side: describe(label) for side, label in taught.items()} == labels
