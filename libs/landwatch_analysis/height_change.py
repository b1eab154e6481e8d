"""Buildings that have gained floors, from two surface models."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.changes import Change
from landwatch_analysis.look import SEEN_SHARE
from landwatch_analysis.regions import regions_of
from landwatch_analysis.shapes import wide_parts
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.tracing import mask_of, trace
from landwatch_contracts.cover import BUILDING, CLASS
from landwatch_contracts.enums import Kind, LandCover
from landwatch_geo.blocks import read_window

SURROUNDINGS_M = 25.0
"""Two surface models can be metres apart in datum, so heights count from the ground this near."""
STEADY = (LandCover.STREET, LandCover.BARELAND, LandCover.FIELD)
LEAST_STEADY_M2 = 50.0


def find_raised(
    survey: MappedSurvey, earlier: Sequence[MappedSurvey], thresholds: Thresholds
) -> list[Change]:
    """Compares each roof with the latest earlier survey that measured its height."""
    measured = [before for before in reversed(earlier) if before.heights] if survey.heights else []
    found = []
    for outline in survey.footprints.geometry if measured else []:
        for before in measured:
            if (raised := _raised(outline, before, survey, thresholds)) is not None:
                found += raised
                break
    return found


def _raised(
    outline: BaseGeometry, before: MappedSurvey, after: MappedSurvey, thresholds: Thresholds
) -> list[Change] | None:
    """None if the two surveys do not both measure the roof and some ground near it."""
    grid = after.grid
    window = grid.window_around(outline).grown(round(SURROUNDINGS_M / grid.resolution_m))
    wanted = (before.heights, after.heights, before.cover, after.cover)
    rasters = [raster for blocks in wanted if (raster := read_window(blocks, grid, window))]
    if len(rasters) < len(wanted):
        return None
    low, high, was, now = (raster.pixels for raster in rasters)
    valid = np.logical_and.reduce([raster.valid for raster in rasters])
    roof = mask_of(outline, window, grid)
    steady = valid & np.isin(was[..., CLASS], STEADY) & np.isin(now[..., CLASS], STEADY)
    if valid[roof].mean() < SEEN_SHARE or steady.sum() * grid.pixel_m2 < LEAST_STEADY_M2:
        return None
    gain = high[..., 0] - low[..., 0]
    gain -= np.median(gain[steady])
    stood = was[..., BUILDING] > 255 * thresholds.building_probability
    risen = roof & valid & stood & (gain >= thresholds.least_raise_m)
    if risen.sum() * grid.pixel_m2 < thresholds.least_change_m2:
        return []
    traced, _ = trace(regions_of(risen.astype(np.uint8)), window, grid)
    traced = shapely.simplify(traced, thresholds.outline_tolerance_m)
    parts, _ = wide_parts(traced, thresholds.least_width_m, thresholds.least_change_m2)
    if shapely.area(parts).sum() > 0.75 * outline.area:
        parts = np.array([outline])
    changes = []
    for part in parts:
        inside = mask_of(part, window, grid) & risen
        confidence = round(float(now[..., BUILDING][inside].mean()) / 255, 3)
        added_m = round(float(np.median(gain[inside])), 1)
        changes.append(Change(Kind.RAISED_BUILDING, part, confidence, before.id, after.id, added_m))
    return changes
