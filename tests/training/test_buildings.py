import numpy as np

from landwatch_models.labels import NOT_ROOF, ROOF, SEAM
from landwatch_training.buildings import match_buildings, true_roofs


def test_a_merged_terrace_is_one_false_and_two_missed():
    label = np.full((10, 60), NOT_ROOF, np.uint8)
    label[:, :20] = label[:, 30:40] = label[:1, 58:] = ROOF  # A terrace, a house and a sliver.
    label[:, 10] |= SEAM
    found = np.zeros(label.shape, np.int32)
    found[:, :20], found[:, 31:41], found[:, 45:50] = 3, 7, 9
    assert match_buildings(found, true_roofs(label), pixel_m2=1) == (1, 2, 2)

    found[:, :10] = 1
    assert match_buildings(found, true_roofs(label), pixel_m2=1) == (3, 1, 0)


def test_nothing_against_nothing():
    empty = np.zeros((4, 4), np.int32)
    assert match_buildings(empty, empty, 1) == (0, 0, 0)
