"""What a survey shows of one small piece of ground."""

from dataclasses import dataclass

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.tracing import mask_of
from landwatch_contracts.cover import BUILDING, CLASS
from landwatch_contracts.enums import LandCover
from landwatch_geo.blocks import read_window
from landwatch_geo.edges import edge_field

SEEN_SHARE = 0.8
"""A survey saw a piece of ground if it has data for this much of it."""
LEAN_M = 1.5
"""Roofs lean this far between flights, even when the ground is aligned."""
RIM_M = 0.9
"""A roof's outline is part of how it looks, so likeness takes in this much around it."""


@dataclass(frozen=True)
class Look:
    building: float
    """The mean probability of a building."""
    trees: float
    """The share under trees."""


def look_at(ground: BaseGeometry, survey: MappedSurvey) -> Look | None:
    """None if the survey did not see the ground."""
    window = survey.grid.window_around(ground).grown(1)
    cover = read_window(survey.cover, survey.grid, window)
    if cover is None:
        return None
    pixels = cover.pixels[mask_of(ground, window, survey.grid)]
    seen = pixels[pixels[:, -1] > 0]
    if len(seen) < max(1, SEEN_SHARE * len(pixels)):
        return None
    return Look(seen[:, BUILDING].mean() / 255, (seen[:, CLASS] == LandCover.TREE).mean())


def likeness(ground: BaseGeometry, one: MappedSurvey, other: MappedSurvey) -> float:
    """How well the edges on and around the ground correlate between two surveys, up to 1."""
    grid = one.grid
    lean, rim = (max(1, round(metres / grid.resolution_m)) for metres in (LEAN_M, RIM_M))
    window = grid.window_around(ground).grown(rim + 2 * lean)
    first, second = (read_window(survey.image, grid, window) for survey in (one, other))
    if first is None or second is None:
        return 0.0
    coarser_m = max(grid.resolution_m, one.quality.resolution_m, other.quality.resolution_m)
    these, those = (
        edge_field(raster.pixels, blur_px=0.8 * coarser_m / grid.resolution_m)
        for raster in (first, second)
    )
    inner = np.s_[lean:-lean, lean:-lean]
    mask = mask_of(ground, window, grid).view(np.uint8)
    weight = cv2.dilate(mask, np.ones((2 * rim + 1,) * 2, np.uint8))[inner].astype(np.float32)
    piece = these[inner] * weight[..., None]
    fit = cv2.matchTemplate(those, piece, cv2.TM_CCORR)
    energy = cv2.matchTemplate(np.einsum("ijk,ijk->ij", those, those), weight, cv2.TM_CCORR)
    return float((fit / np.sqrt(np.maximum(energy, 0) * np.vdot(piece, piece) + 1e-6)).max())
