"""Turns staircase outlines into polygons with few, square corners."""

import numpy as np
import shapely
from numpy.typing import NDArray

from landwatch_analysis.shapes import Shapes

LEAST_IOU = 0.86
"""A squared outline must keep this IoU with the traced one. Round and skewed roofs do not."""


def regularise(outlines: Shapes, tolerance_m: float) -> Shapes:
    """Squares the polygons that are square, and only simplifies the rest."""
    result, todo = outlines.copy(), np.arange(len(outlines))
    for scale in (1.5, 0.75):
        if len(todo):
            squared, moved_m2 = _square(outlines[todo], scale * tolerance_m)
            both_m2 = shapely.area(squared) + shapely.area(outlines[todo])
            good = shapely.is_valid(squared)
            good &= both_m2 - moved_m2 >= LEAST_IOU * (both_m2 + moved_m2)
            result[todo[good]], todo = squared[good], todo[~good]
    # Preserving topology is several times slower, and few outlines need it.
    result[todo] = shapely.simplify(outlines[todo], tolerance_m / 2, preserve_topology=False)
    torn = shapely.is_empty(result) | (shapely.get_num_geometries(result) > 1)
    result[torn] = shapely.simplify(outlines[torn], tolerance_m / 2)
    return result


def _square(outlines: Shapes, tolerance_m: float) -> tuple[Shapes, np.ndarray]:
    """Each side is turned onto one of the polygon's two axes, and set where it keeps the area.

    Also gives the area that each polygon's sides and corners sweep on the way. Points are complex
    numbers, and all the rings are worked on at once.
    """
    rings, polygon_of_ring = shapely.get_rings(outlines, return_index=True)
    origins = shapely.get_coordinates(shapely.centroid(outlines)) @ [1, 1j]
    points, ring = _points(rings)
    points -= origins[polygon_of_ring[ring]]
    follows = np.flatnonzero(ring[:-1] == ring[1:])
    start, step, ring = points[follows], np.diff(points)[follows], ring[follows]
    polygon = polygon_of_ring[ring]
    side = _sides(rings, tolerance_m, start + origins[polygon], ring)
    chord = _sums(side, step)[side]
    axis = np.exp(
        0.25j * np.angle(_sums(polygon, np.abs(step) * chord**4 / (np.abs(chord) ** 3 + 1e-9)))
    )
    start, step, chord = (v / axis[polygon] for v in (start, step, chord))

    upright = np.abs(chord.imag) > np.abs(chord.real)
    previous = _previous(ring)
    run = _numbered(upright != upright[previous], ring)  # A stretch along one axis.
    middle = start + step / 2
    along = np.where(upright, step.imag * np.sign(chord.imag), step.real * np.sign(chord.real))
    across = np.where(upright, middle.real, middle.imag)
    offset = np.bincount(run, across * along) / np.maximum(np.bincount(run, along), 1e-9)
    swept_m2 = np.abs((across - offset[run]) * along)

    previous_run = run[previous]
    turns = np.flatnonzero(run != previous_run)
    runs, first = np.unique(run, return_index=True)
    ring, upright, offset = ring[first], upright[first], offset[runs]
    last = np.r_[ring[1:] != ring[:-1], True]
    following = np.where(last, np.searchsorted(ring, ring), np.arange(len(ring)) + 1)
    corners = np.where(upright, offset + 1j * offset[following], offset[following] + 1j * offset)
    reach = corners[np.searchsorted(runs, previous_run[turns])] - start[turns]
    swept_m2[turns] += np.abs(reach.real * reach.imag)
    corners = corners * axis[polygon_of_ring[ring]] + origins[polygon_of_ring[ring]]
    return _polygons(corners, ring, polygon_of_ring), np.bincount(polygon, swept_m2)


def _points(rings: Shapes) -> tuple[NDArray[np.complex128], NDArray[np.intp]]:
    coordinates, ring = shapely.get_coordinates(rings, return_index=True)
    return coordinates @ [1, 1j], ring


def _sums(group: NDArray[np.intp], values: NDArray[np.complex128]) -> NDArray[np.complex128]:
    return np.asarray(np.bincount(group, values.real) + 1j * np.bincount(group, values.imag))


def _sides(
    rings: Shapes, tolerance_m: float, starts: NDArray[np.complex128], ring: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Numbers each step by the side of the simplified ring that it belongs to."""
    corners, corner_ring = _points(shapely.simplify(rings, tolerance_m, preserve_topology=False))
    # Moving each ring far from the others lets one look-up serve them all.
    is_corner = np.isin(
        np.round(starts + 1e8j * ring, 2), np.round(corners + 1e8j * corner_ring, 2)
    )
    return _numbered(is_corner, ring)


def _previous(ring: NDArray[np.intp]) -> NDArray[np.intp]:
    """The step before each, round its ring."""
    previous = np.arange(len(ring)) - 1
    first = np.r_[True, ring[1:] != ring[:-1]]
    previous[first] = np.flatnonzero(np.r_[first[1:], True])
    return previous


def _numbered(begins: NDArray[np.bool_], ring: NDArray[np.intp]) -> NDArray[np.intp]:
    """Counts the stretches that `begins` marks. A ring's last one runs on into its first."""
    first = np.r_[True, ring[1:] != ring[:-1]]
    number = np.cumsum(begins | first) - 1
    renamed = np.arange(number[-1] + 1)
    open_ended = ~begins[first]
    renamed[number[first][open_ended]] = number[np.r_[first[1:], True]][open_ended]
    return np.asarray(renamed[number])


def _polygons(
    corners: NDArray[np.complex128], ring: NDArray[np.intp], polygon_of_ring: NDArray[np.intp]
) -> Shapes:
    """A polygon with a ring of fewer than four corners comes out as None."""
    polygons = np.full(polygon_of_ring[-1] + 1, None)
    broken = np.isin(polygon_of_ring, polygon_of_ring[np.bincount(ring) < 4])
    if broken.all():
        return polygons
    keep = ~broken[ring]
    rings = shapely.linearrings(
        np.column_stack([corners.real, corners.imag])[keep],
        indices=np.unique(ring[keep], return_inverse=True)[1],
    )
    return np.asarray(shapely.polygons(rings, indices=polygon_of_ring[~broken], out=polygons))
