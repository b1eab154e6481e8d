"""How far a register lies from the roofs as a whole, as datums and old base maps make it."""

import numpy as np
import shapely

from landwatch_analysis.shapes import Shapes

FARTHEST_M = 16.0
AGREEING_M = 1.0
"""Pairs whose offsets are this near to each other vote together."""
LEAST_VOTES = 4
LEAST_VOTE_SHARE = 0.1
MOST_VOTERS = 600


def estimate_offset(entries: Shapes, footprints: Shapes) -> tuple[float, float]:
    """East and north of the roofs, in metres. It is zero unless the pairs clearly agree.

    Every entry is paired with each nearby roof of about its size. The true pairs all have the same
    offset, while those of neighbours scatter.
    """
    entries = entries[shapely.area(entries) > 0]
    entries = entries[:: len(entries) // MOST_VOTERS + 1]
    centres, roofs = shapely.centroid(entries), shapely.centroid(footprints)
    i, j = shapely.STRtree(roofs).query(centres, predicate="dwithin", distance=FARTHEST_M)
    alike = np.abs(np.log(shapely.area(entries[i]) / shapely.area(footprints[j]))) < np.log(1.5)
    i, j = i[alike], j[alike]
    if not len(i):
        return 0.0, 0.0
    offsets = (shapely.get_coordinates(centres[i]) - shapely.get_coordinates(roofs[j])) @ [1, 1j]
    votes = np.array([np.count_nonzero(np.abs(offsets - one) < AGREEING_M) for one in offsets])
    # In a regular estate the next house along gets nearly as many votes, so nearer wins a tie.
    best = offsets[np.argmax(votes * (1 - 0.2 * np.abs(offsets) / FARTHEST_M))]
    for _ in range(3):
        near = offsets[np.abs(offsets - best) < 1.5 * AGREEING_M]
        best = complex(np.median(near.real), np.median(near.imag))
    if len(near) < max(LEAST_VOTES, LEAST_VOTE_SHARE * len(np.unique(i))):
        return 0.0, 0.0
    return round(best.real, 2), round(best.imag, 2)
