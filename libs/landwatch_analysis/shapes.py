"""Set operations over arrays of polygons."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Shapes = NDArray[np.object_]
"""A flat array of shapely geometries."""


@dataclass(frozen=True)
class Overlaps:
    """The pairs of two arrays that intersect, and the area that each pair shares."""

    these: NDArray[np.intp]
    those: NDArray[np.intp]
    areas: NDArray[np.float64]

    @classmethod
    def of(cls, these: Shapes, those: Shapes) -> Self:
        i, j = shapely.STRtree(those).query(these, predicate="intersects")
        return cls(i, j, shapely.area(shapely.intersection(these[i], those[j])))

    def largest(self, count: int) -> NDArray[np.intp]:
        """For each of `these`, the one of `those` that it shares most with, or -1."""
        best = np.full(count, -1)
        order = np.argsort(self.areas, kind="stable")
        best[self.these[order]] = self.those[order]
        return best


def meets(ground: BaseGeometry, shapes: Shapes, predicate: str = "intersects") -> NDArray[np.bool_]:
    """Tests one large geometry against many. It is left unprepared, so threads may share it."""
    found = np.zeros(len(shapes), bool)
    found[shapely.STRtree(shapes).query(ground, predicate)] = True
    return found


def covered_share(these: Shapes, those: Shapes) -> NDArray[np.float64]:
    """How much of each of `these` lies under `those`, which should not overlap each other much."""
    pairs = Overlaps.of(these, those)
    covered = np.bincount(pairs.these, pairs.areas, len(these))
    return np.asarray(np.minimum(1, covered / np.maximum(shapely.area(these), 1e-9)))


def subtract(these: Shapes, those: Shapes) -> Shapes:
    """What is left of each of `these` outside all of `those`."""
    rest = these.copy()
    i, j = shapely.STRtree(those).query(these, predicate="intersects")
    while len(i):
        _, first = np.unique(i, return_index=True)
        rest[i[first]] = shapely.difference(rest[i[first]], those[j[first]])
        i, j = np.delete(i, first), np.delete(j, first)
    return rest


def wide_parts(shapes: Shapes, width_m: float, least_m2: float) -> tuple[Shapes, NDArray[np.intp]]:
    """The parts of the shapes that are no slivers, and the index of the shape that each is from."""
    large = np.flatnonzero(shapely.area(shapes) >= least_m2)
    cores = shapely.buffer(shapes[large], -width_m / 2, join_style="mitre", mitre_limit=2)
    opened = shapely.buffer(cores, width_m / 2, join_style="mitre", mitre_limit=2)
    parts, index = shapely.get_parts(shapely.intersection(opened, shapes[large]), return_index=True)
    keep = shapely.area(parts) >= max(least_m2, 1e-6)
    return parts[keep], large[index[keep]]


def connected_groups(
    count: int, these: NDArray[np.intp], those: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each of `count` items, the lowest item that the pairs link it to."""
    groups = np.arange(count)
    while (groups[these] != groups[those]).any():
        lowest = np.minimum(groups[these], groups[those])
        np.minimum.at(groups, these, lowest)
        np.minimum.at(groups, those, lowest)
        groups = groups[groups]
    return groups
