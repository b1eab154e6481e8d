"""What a survey shows of one small piece of ground."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.tracing import mask_of
from landwatch_contracts.cover import BUILDING, CLASS
from landwatch_contracts.enums import LandCover
from landwatch_geo.blocks import read_window
from landwatch_geo.edges import edge_field

SEEN_SHARE = 0.8
"""A survey saw a piece of ground if it has data for this much of it."""
HIDDEN_SHARE = 0.85
"""A roof may stand unseen under this much tree."""
LEAN_M = 1.5
"""Roofs lean this far between flights, even when the ground is aligned."""
RIM_M = 0.9
"""A roof's outline is part of how it looks, so likeness takes in this much around it."""


@dataclass(frozen=True)
class Look:
    building: float
    """The mean probability of a building, away from the outline, where it is always in doubt."""
    under_trees: bool


def look_at(ground: BaseGeometry, survey: MappedSurvey) -> Look | None:
    """None if the survey did not see the ground."""
    window = survey.grid.window_around(ground).grown(2)
    cover = read_window(survey.cover, survey.grid, window)
    if cover is None:
        return None
    mask = mask_of(ground, window, survey.grid)
    seen = mask & cover.valid
    if seen.sum() < max(1, SEEN_SHARE * mask.sum()):
        return None
    inner = seen & ~_grown(~mask, 2)
    building = cover.pixels[..., BUILDING][inner if inner.any() else seen].mean() / 255
    trees = (cover.pixels[..., CLASS][seen] == LandCover.TREE).mean()
    return Look(float(building), bool(trees >= HIDDEN_SHARE))


def likeness(ground: BaseGeometry, one: MappedSurvey, other: MappedSurvey) -> float:
    """How well the edges on and around the ground correlate between two surveys, from 0 to 1.

    Only a fit that singles out one position counts: a new roof that runs along old furrows, or
    along its neighbour's wall, is not the same as they are.
    """
    grid = one.grid
    lean, rim = (max(1, round(metres / grid.resolution_m)) for metres in (LEAN_M, RIM_M))
    window = grid.window_around(ground).grown(rim + 3 * lean)
    first, second = (read_window(survey.image, grid, window) for survey in (one, other))
    cover = read_window(other.cover, grid, window)
    if first is None or second is None or cover is None:
        return 0.0
    coarser_m = max(grid.resolution_m, one.quality.resolution_m, other.quality.resolution_m)
    these, those = (
        edge_field(raster.pixels, blur_px=0.8 * coarser_m / grid.resolution_m)
        for raster in (first, second)
    )
    mask = mask_of(ground, window, grid)
    neighbours = _grown((cover.pixels[..., BUILDING] > 127) & ~_grown(mask, 1), rim)
    inner = np.s_[2 * lean : -2 * lean, 2 * lean : -2 * lean]
    weight = (_grown(mask, rim) & ~neighbours)[inner].astype(np.float32)
    piece = these[inner] * weight[..., None]
    energy = cv2.matchTemplate(np.einsum("ijk,ijk->ij", those, those), weight, cv2.TM_CCORR)
    product = cv2.matchTemplate(those, piece, cv2.TM_CCORR)
    fit = product / np.sqrt(np.maximum(energy, 0) * np.vdot(piece, piece) + 1e-6)
    anywhere = max(0.0, float(fit.mean()))
    return float(np.clip((fit[lean:-lean, lean:-lean].max() - anywhere) / (1.001 - anywhere), 0, 1))


def _grown(mask: NDArray[np.bool_], pixels: int) -> NDArray[np.bool_]:
    square = np.ones((2 * pixels + 1, 2 * pixels + 1), np.uint8)
    return cv2.dilate(mask.view(np.uint8), square).view(bool)
