"""Aligns a survey to the ground that the site has seen before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_geo.alignment import Alignment
from landwatch_geo.blocks import Blocks, read_window
from landwatch_geo.cores import map_on_cores
from landwatch_geo.grid import Grid
from landwatch_geo.tie_points import (
    PIECE_M,
    SEARCH_M,
    Match,
    find_tie_points,
    match_piece,
    reduction,
)
from landwatch_geo.warp import Warp
from landwatch_geo.window import Window

LEAST_COMMON_M2 = 400.0
"""A survey that shares less ground than this with the site starts its own baseline."""
USUAL_PIECES = 200
WIDEST_SPACING_M = 150.0
MOST_PIECES = 1200
"""Pieces thin out to `WIDEST_SPACING_M` past the usual number, and further only past the most."""
WORST_RESIDUAL_M = 1.5
SIGNIFICANT_RESIDUALS = 2.0
"""Shadows and lean pull all the tie points one way, by about as much as they scatter them. To undo
a shift no larger than that would spoil a survey that was placed well.
"""


@dataclass(frozen=True)
class Reference:
    """An earlier survey whose position the site has accepted."""

    coverage: BaseGeometry
    image: Blocks


def align(
    image: Blocks, coverage: BaseGeometry, grid: Grid, references: Sequence[Reference]
) -> tuple[Alignment, Warp | None]:
    """Measures how `image` lies against the references, which come in the order they were made.

    Each place is matched with its first survey, so that errors do not add up over the years. If
    the ground has changed past recognition since, it is matched with its latest.
    """
    common = shapely.intersection(coverage, shapely.union_all([r.coverage for r in references]))
    if common.area < LEAST_COMMON_M2:
        return Alignment(), None
    spacing_m = max(
        PIECE_M * 2 / 3,
        min(WIDEST_SPACING_M, math.sqrt(common.area / USUAL_PIECES)),
        math.sqrt(common.area / MOST_PIECES),
    )
    centres = _spread_over(common, spacing_m)
    for order in [references, references[::-1]][: len(references)]:
        if ties := find_tie_points(_match_pieces(image, grid, order, centres)):
            warp = Warp.fit(ties, spacing_m)
            if warp.residual_m <= WORST_RESIDUAL_M:
                found = _describe(warp, coverage)
                return found, warp if found.moved else None
    return Alignment(state="failed"), None


def _spread_over(ground: BaseGeometry, spacing_m: float) -> list[shapely.Point]:
    """A point in each square of a lattice that the ground reaches, however thin it is there."""
    west, south, east, north = ground.bounds
    xs = np.linspace(west, east, max(1, round((east - west) / spacing_m)) + 1)
    ys = np.linspace(north, south, max(1, round((north - south) / spacing_m)) + 1)
    squares = shapely.box(xs[:-1], ys[1:, None], xs[1:], ys[:-1, None]).ravel()
    shapely.prepare(ground)
    squares = squares[shapely.intersects(ground, squares)]
    cut = ~shapely.contains(ground, squares)
    squares[cut] = shapely.intersection(squares[cut], ground)
    return list(shapely.point_on_surface(squares[shapely.area(squares) > LEAST_COMMON_M2 / 4]))


def _match_pieces(
    image: Blocks, grid: Grid, references: Sequence[Reference], centres: Sequence[shapely.Point]
) -> list[Match]:
    step = reduction(grid.resolution_m)
    half_px, search_px = (
        step * round(metres / grid.resolution_m / step) for metres in (PIECE_M / 2, SEARCH_M)
    )

    def match(job: tuple[Window, Reference]) -> Match | None:
        window, reference = job
        piece = read_window(reference.image, grid, window)
        around = read_window(image, grid, window.grown(search_px))
        return match_piece(piece, around, grid.resolution_m) if piece and around else None

    jobs = []
    for centre in centres:
        left, top, _, _ = grid.window_around(centre)
        reference = min(references, key=lambda r: r.coverage.distance(centre))
        jobs.append((Window(left, top, left, top).grown(half_px), reference))
    jobs.sort(key=lambda job: grid.blocks_in(job[0])[0][::-1])  # Each block is then fetched once.
    return [found for found in map_on_cores(match, jobs) if found]


def _describe(warp: Warp, coverage: BaseGeometry) -> Alignment:
    """The offset at the survey's centre and the rotation that come nearest to the warp."""
    arms, shifts = warp.places - warp.centre, warp.shift_at(warp.places)
    turn = np.vdot(arms, shifts) / max(float(np.vdot(arms, arms).real), 1.0)
    offset = shifts.mean() + turn * (complex(*coverage.centroid.coords[0]) - warp.centre)
    return Alignment(
        state="aligned",
        east_m=round(offset.real, 3),
        north_m=round(offset.imag, 3),
        rotation_deg=round(math.degrees(turn.imag), 3),
        residual_m=round(warp.residual_m, 3),
        tie_points=len(warp.places),
        moved=bool(np.abs(shifts).mean() > SIGNIFICANT_RESIDUALS * warp.residual_m),
    )
