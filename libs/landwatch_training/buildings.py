"""Scores whole buildings, one against one."""

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_models.engine import Pixels
from landwatch_models.labels import ROOF
from landwatch_models.tally import Matches

MATCH_IOU = 0.5
LEAST_BUILDING_M2 = 6.0
"""A smaller labelled roof is a sliver at a tile's side, or too small to ask of any model."""


def true_roofs(label: Pixels) -> NDArray[np.int32]:
    """A number for each labelled building. Seams between them are left at 0."""
    return np.asarray(cv2.connectedComponents((label == ROOF).view(np.uint8), connectivity=4)[1])


def match_buildings(found: NDArray[np.int32], true: NDArray[np.int32], pixel_m2: float) -> Matches:
    """Both number their buildings from 1, and may be any same selection of pixels."""
    found_px, true_px = (
        np.bincount(found.ravel(), minlength=1),
        np.bincount(true.ravel(), minlength=1),
    )
    both = (found > 0) & (true > 0)
    pairs, shared = np.unique(
        found[both].astype(np.int64) * len(true_px) + true[both], return_counts=True
    )
    ours, theirs = np.divmod(pairs, len(true_px))
    # Above one half, a building can match no more than one other.
    matched = shared > MATCH_IOU * (found_px[ours] + true_px[theirs] - shared)
    wanted = true_px * pixel_m2 >= LEAST_BUILDING_M2
    wanted[0] = False
    right = int(wanted[theirs[matched]].sum())
    return Matches(
        right, int(np.count_nonzero(found_px[1:]) - matched.sum()), int(wanted.sum()) - right
    )
