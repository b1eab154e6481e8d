import numpy as np
import pytest
from sklearn import metrics

from landwatch_contracts.enums import LandCover
from landwatch_models.labels import NOT_ROOF, ROOF, SEAM
from landwatch_models.tally import Tally


def test_full_labels_score_as_scikit_learn_does():
    random = np.random.default_rng(0)
    true = random.choice(6, 5000, p=[0.4, 0.2, 0.2, 0.1, 0.05, 0.05]).astype(np.uint8)
    said = np.where(random.random(5000) < 0.6, true, random.integers(6, size=5000)).astype(np.uint8)
    tally = Tally()
    tally.add(1 << true, said)

    assert tally.accuracy == pytest.approx(metrics.accuracy_score(true, said))
    assert tally.mean_accuracy == pytest.approx(metrics.balanced_accuracy_score(true, said))
    assert tally.mean_iou == pytest.approx(metrics.jaccard_score(true, said, average="macro"))
    assert tally.weighted_iou == pytest.approx(
        metrics.jaccard_score(true, said, average="weighted")
    )
    ours = [(m.precision, m.recall, m.f1) for m in tally.classes.values()]
    assert np.transpose(ours) == pytest.approx(
        np.array(metrics.precision_recall_fscore_support(true, said)[:3])
    )


def test_partial_labels_score_only_what_they_decide():
    building, tree = LandCover.BUILDING, LandCover.TREE
    tally = Tally()
    tally.add(
        np.uint8([ROOF, ROOF | SEAM, ROOF, NOT_ROOF, NOT_ROOF, 0]),
        np.uint8([building, building, tree, building, tree, building]),
    )
    assert tally.classes == {building: (2, 1, 1)}
    assert tally.accuracy == 3 / 5
