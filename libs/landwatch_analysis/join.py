"""Joins the blocks' footprints, so that no building is cut in two at a block's side."""

from collections.abc import Sequence

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.footprints import finish_footprints, footprint_frame
from landwatch_analysis.shapes import Shapes, connected_groups
from landwatch_analysis.thresholds import Thresholds
from landwatch_geo.grid import Grid


def join_blocks(pieces: Sequence[GeoDataFrame], grid: Grid, thresholds: Thresholds) -> GeoDataFrame:
    """A survey's footprints from north to south, whatever the order of `pieces`.

    Candidates are believed or dropped only here, so that the parts of a cut roof share one fate.
    """
    outlines, confidence, cut = (
        np.concatenate([np.empty(0, dtype), *(piece[column].to_numpy(dtype) for piece in pieces)])
        for column, dtype in (("geometry", object), ("confidence", float), ("cut", bool))
    )
    parts = outlines[cut]
    _, group = np.unique(_same_roof(parts, grid), return_inverse=True)
    areas = shapely.area(parts)
    mean = np.bincount(group, confidence[cut] * areas) / np.bincount(group, areas)
    members = np.split(parts[np.argsort(group)], np.cumsum(np.bincount(group)))[:-1]
    unions = np.array([shapely.union_all(member) for member in members], object)
    joined, source = shapely.get_parts(shapely.normalize(unions), return_index=True)
    joined, kept = finish_footprints(joined, thresholds)
    outlines = np.r_[outlines[~cut], joined]
    confidence = np.r_[confidence[~cut], mean[source[kept]]]
    west, _, _, north = shapely.bounds(outlines).T
    order = np.lexsort((west, -north))
    order = order[confidence[order] >= thresholds.least_confidence]
    return footprint_frame(outlines[order], confidence[order], grid)


def _same_roof(parts: Shapes, grid: Grid) -> NDArray[np.intp]:
    """Groups the parts. Each goes with the part that it meets most across each side of its block.

    A division between two roofs can move a pixel at the side, so merely touching is not enough.
    """
    centres = shapely.get_coordinates(shapely.point_on_surface(parts))
    block = np.floor(centres / (grid.block_px * grid.resolution_m))
    i, j = shapely.STRtree(parts).query(parts, predicate="intersects")
    across = (block[i] != block[j]).any(axis=1)
    i, j = i[across], j[across]
    contact = shapely.length(shapely.intersection(parts[i], parts[j]))
    order = np.argsort(-contact, kind="stable")[: np.count_nonzero(contact)]
    _, best = np.unique(np.column_stack([i, block[j]])[order], axis=0, return_index=True)
    return connected_groups(len(parts), i[order][best], j[order][best])
