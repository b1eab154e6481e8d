"""Finds where pieces of a survey lie in the reference.

Places and shifts are complex numbers of metres, east + north × i, so a small rotation is a product.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.edges import edge_field
from landwatch_geo.raster import Raster

MATCH_PIXEL_M = 0.6
"""Pieces are matched at this resolution, to a fraction of a pixel."""
PIECE_M = 48.0
SEARCH_M = 21.0
"""15 m of offset, with room for a rotation on top."""
LOCAL_SEARCH_M = 3.0
"""How far a faint match may lie from the place that all the pieces together vote for."""
MAX_ROTATION_DEG = 2.0
SURE_VOTE = 6.0
SURE_PEAK = 7.0
FAINT_PEAK = 3.5
"""How far a vote, a match on its own, and a match near the vote must stand out, in deviations."""


@dataclass(frozen=True)
class Match:
    """How well one piece of the reference fits the survey at every shift within the search."""

    place: complex
    fit: NDArray[np.float32]
    """Square, with no shift at its centre."""
    pixel_m: float

    @property
    def radius(self) -> int:
        return len(self.fit) // 2


@dataclass(frozen=True)
class TiePoints:
    places: NDArray[np.complex128]
    shifts: NDArray[np.complex128]
    strengths: NDArray[np.float64]


def reduction(resolution_m: float) -> int:
    return max(1, round(MATCH_PIXEL_M / resolution_m))


def match_piece(reference: Raster, survey: Raster, resolution_m: float) -> Match | None:
    """`survey` covers the piece and the search around it. Featureless ground gives None."""
    step = reduction(resolution_m)
    piece, around = (
        edge_field(_reduced(raster.pixels, step), blur_px=0.7) for raster in (reference, survey)
    )
    fit = cv2.matchTemplate(around, piece, cv2.TM_CCORR)
    fit = cv2.subtract(fit, cv2.GaussianBlur(fit, (0, 0), 4))  # Only a sharp peak gives a place.
    if fit.std() < 1e-3:
        return None
    left, top, right, bottom = reference.window
    place = complex(left + right, -(top + bottom)) / 2 * resolution_m
    return Match(place, np.asarray(fit, np.float32), step * resolution_m)


def _reduced(pixels: NDArray[np.uint8], step: int) -> NDArray[np.uint8]:
    small = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


def find_tie_points(matches: Sequence[Match]) -> TiePoints | None:
    """None if the pieces agree on no position.

    Most pieces say little alone: a furrow fits anywhere along its length, and rebuilt ground fits
    nowhere. So they first vote together, and each then looks for its own peak near the result.
    """
    if not matches or (expected := _vote(matches)) is None:
        return None
    ties = []
    for match, near in zip(matches, expected, strict=True):
        peak = _peak(match, 0j, SEARCH_M, SURE_PEAK) or _peak(
            match, near, LOCAL_SEARCH_M, FAINT_PEAK
        )
        if peak:
            ties.append((match.place, *peak))
    if not ties:
        return None
    places, shifts, strengths = zip(*ties, strict=True)
    return TiePoints(np.array(places), np.array(shifts), np.array(strengths))


def _vote(matches: Sequence[Match]) -> NDArray[np.complex128] | None:
    """Each piece's shift under the one offset and rotation that fit the most ground."""
    pixel_m, radius = matches[0].pixel_m, matches[0].radius
    places = np.array([match.place for match in matches])
    arms = places - places.mean()
    reach_m = max(float(np.abs(arms).max()), PIECE_M)
    turns = math.ceil(min(math.radians(MAX_ROTATION_DEG) * reach_m, SEARCH_M) / (2 * pixel_m))
    fits = [np.pad(match.fit / np.sqrt(match.fit.std()), 2 * radius) for match in matches]
    best, best_score = None, SURE_VOTE
    for turn in sorted(range(-turns, turns + 1), key=abs):
        turned = 1j * arms * (turn * 2 * pixel_m / reach_m)
        rows = 2 * radius - np.rint(turned.imag / pixel_m).astype(int)
        columns = 2 * radius + np.rint(turned.real / pixel_m).astype(int)
        total = np.zeros_like(matches[0].fit)
        for fit, row, column in zip(fits, rows, columns, strict=True):
            total += fit[row : row + len(total), column : column + len(total)]
        if peak := _peak(Match(0j, total, pixel_m), 0j, SEARCH_M, best_score):
            best, best_score = peak[0] + turned, peak[1]
    return best


def _peak(
    match: Match, near: complex, within_m: float, least: float
) -> tuple[complex, float] | None:
    """The best shift near `near` and its strength, if it is a true summit that stands out."""
    fit, radius = match.fit, match.radius
    offsets = (np.arange(len(fit)) - radius) * match.pixel_m
    allowed = np.hypot(offsets - near.real, offsets[:, None] + near.imag) <= within_m
    allowed[[0, -1]] = allowed[:, [0, -1]] = False
    if not allowed.any():
        return None
    row, column = np.unravel_index(np.argmax(np.where(allowed, fit, -np.inf)), fit.shape)
    summit = fit[row - 1 : row + 2, column - 1 : column + 2]
    strength = float(fit[row, column] / fit.std())
    if strength <= least or summit.max() > fit[row, column]:
        return None
    east = column - radius + _vertex(summit[1])
    south = row - radius + _vertex(summit[:, 1])
    return complex(east, -south) * match.pixel_m, strength


def _vertex(three: NDArray[np.float32]) -> float:
    """Where the parabola through three samples peaks, from the middle one."""
    before, middle, after = three.tolist()
    return float((before - after) / (2 * (before - 2 * middle + after) - 1e-9))
