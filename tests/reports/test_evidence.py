import tracemalloc

import cv2
import numpy as np
import pytest

from landwatch_reports.evidence import PICTURE_PX, evidence_pictures, round_length_m
from landwatch_reports.mosaic import UNSEEN_RGB
from tests.reports.small_site import GRID, HOUSE, survey

MIDDLE = PICTURE_PX // 2


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[..., ::-1].astype(int)


def test_both_pictures_show_the_finding_outlined_where_it_is():
    pictures = evidence_pictures(HOUSE, survey(3, False).image, survey(7, True).image, GRID)
    before, after = map(decoded, pictures)
    assert before[MIDDLE, MIDDLE] == pytest.approx((60, 120, 60), abs=5)
    assert after[MIDDLE, MIDDLE] == pytest.approx((200, 40, 40), abs=5)
    # The house takes up 20 m of the 40 m in view.
    outline = np.flatnonzero(before[MIDDLE, :, 0] > 140)
    assert (outline.min(), outline.max()) == pytest.approx((79.5, 239.5), abs=1.5)


def test_a_finding_of_the_register_has_no_before_picture():
    before, after = evidence_pictures(HOUSE.centroid, None, survey(7, True).image, GRID)
    assert before is None
    assert decoded(after).shape == (PICTURE_PX, PICTURE_PX, 3)


def test_a_vast_finding_costs_little_memory_and_unseen_ground_is_grey():
    image = survey(7, True).image
    tracemalloc.start()
    _, picture = evidence_pictures(HOUSE.buffer(2000), None, image, GRID)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6
    assert decoded(picture)[100, MIDDLE] == pytest.approx(UNSEEN_RGB, abs=3)


def test_scale_bars_have_round_lengths():
    assert [round_length_m(most) for most in (1, 13.3, 20, 99, 2600)] == [1, 10, 20, 50, 2000]
