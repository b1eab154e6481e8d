"""Which entries of the register the footprints account for."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from landwatch_analysis.shapes import Overlaps, Shapes, connected_groups
from landwatch_analysis.thresholds import Thresholds

LINKED_SHARE = 0.3
"""An entry and a footprint that share this much of the smaller are matched as part of one group."""
CONTAINED_SHARE = 0.7
"""An entry with this much under roof stands, even if it is one house of a terrace."""


@dataclass(frozen=True)
class Matching:
    """A value for each entry."""

    matched: NDArray[np.bool_]
    iou: NDArray[np.float64]
    """With its best footprint, or of its group if that is higher. NaN for a point."""
    roofed_share: NDArray[np.float64]


def match_entries(entries: Shapes, footprints: Shapes, thresholds: Thresholds) -> Matching:
    """By IoU one to one and many to many, and by containment. A point matches a roof over it."""
    count = len(entries)
    entry_m2, roof_m2 = shapely.area(entries), shapely.area(footprints)
    pairs = Overlaps.of(entries, footprints)
    i, j, shared = pairs.these, pairs.those, pairs.areas
    iou = np.zeros(count)
    np.maximum.at(iou, i, shared / (entry_m2[i] + roof_m2[j] - shared))

    linked = shared >= LINKED_SHARE * np.minimum(entry_m2[i], roof_m2[j])
    groups = connected_groups(count + len(footprints), i[linked], count + j[linked])
    group_shared = np.bincount(groups[i[linked]], shared[linked], len(groups))
    group_m2 = np.bincount(groups, np.r_[entry_m2, roof_m2], len(groups))
    iou = np.maximum(
        iou, (group_shared / np.maximum(group_m2 - group_shared, 1e-9))[groups[:count]]
    )

    roofed = np.minimum(1, np.bincount(i, shared, count) / np.maximum(entry_m2, 1e-9))
    points = np.flatnonzero(entry_m2 == 0)
    near, _ = shapely.STRtree(footprints).query(
        entries[points], predicate="dwithin", distance=thresholds.position_tolerance_m
    )
    roofed[points[near]], iou[points] = 1, np.nan
    return Matching((iou >= thresholds.match_iou) | (roofed >= CONTAINED_SHARE), iou, roofed)
