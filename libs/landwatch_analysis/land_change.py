"""Cleared trees, field lost to street or bare land, and banks lost to water."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.block_pair import STEP, BlockPair
from landwatch_analysis.changes import Change
from landwatch_analysis.look import RIM_M, likeness
from landwatch_analysis.regions import regions_of
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.tracing import mask_of, trace
from landwatch_contracts.cover import CERTAINTY, CLASS
from landwatch_contracts.enums import Kind, LandCover
from landwatch_geo.blocks import read_window
from landwatch_geo.edges import edge_field
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window

TRANSITIONS = {
    Kind.CLEARED_TREES: (
        (LandCover.TREE,),
        (LandCover.STREET, LandCover.FIELD, LandCover.BARELAND),
    ),
    Kind.LOST_FIELD: ((LandCover.FIELD,), (LandCover.STREET, LandCover.BARELAND)),
    Kind.ERODED_BANK: ((LandCover.TREE, LandCover.FIELD, LandCover.BARELAND), (LandCover.WATER,)),
}
"""For each kind, the classes that the ground was, and those that it is now."""
LEAST_WIDTH_M = {Kind.CLEARED_TREES: 5.0, Kind.LOST_FIELD: 4.0, Kind.ERODED_BANK: 1.8}
SSIM_REACH_M = 4.0
SAME_TINT = 10
"""Levels of 255 by which the colour of the same ground may differ, apart from its brightness."""
SHORE_SHARE = 0.2
"""An eroded bank had water along this much of its outline. A flooded field did not."""
FURROW_COHERENCE = 0.3
"""Ground whose edges run one way this much has been ploughed, sown or mown, and is still field."""
RECOVERED_SHARE = 0.7
LARGEST_LOOK_M = 120.0
"""A larger piece of ground is judged by a square of this size in it, to bound memory."""


def changed_land(
    pair: BlockPair, ssim: NDArray[np.float32], grid: Grid, thresholds: Thresholds
) -> dict[Kind, Shapes]:
    """One block's candidates: ground that changed class and does not look the same."""
    coarse = replace(grid, resolution_m=grid.resolution_m * STEP)
    reach = round(SSIM_REACH_M / coarse.resolution_m) | 1
    # SSIM is blind to colour, and to it one smooth surface is like another: grass, or asphalt.
    tints = cv2.absdiff(*(_tint(view.image, reach) for view in (pair.before, pair.after)))
    differs = cv2.blur(ssim, (reach, reach)) < thresholds.same_ssim
    differs = pair.both & (differs | (cv2.max(tints[..., 1], tints[..., 2]) > SAME_TINT))
    core = Window(*(side // STEP for side in pair.window.grown(-pair.core[0].start * STEP)))
    found = {}
    for kind, (was, now) in TRANSITIONS.items():
        mask = differs & _is_one_of(pair.before.cover, was) & _is_one_of(pair.after.cover, now)
        width = round(LEAST_WIDTH_M[kind] / coarse.resolution_m) | 1
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
        wide = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc)[pair.core]
        found[kind], _ = trace(regions_of(wide.astype(np.uint8)), core, coarse)
    return found


def _tint(image: NDArray[np.uint8], reach: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.blur(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb), (reach, reach)), np.uint8)


def _is_one_of(cover: NDArray[np.uint8], classes: Sequence[LandCover]) -> NDArray[np.bool_]:
    table = np.isin(np.arange(256), classes).view(np.uint8)
    return cv2.LUT(np.ascontiguousarray(cover[..., CLASS]), table).view(bool)


def judge_land(
    kind: Kind,
    pieces: Shapes,
    survey: MappedSurvey,
    earlier: Sequence[MappedSurvey],
    thresholds: Thresholds,
) -> Iterator[Change]:
    """Joins the blocks' candidates of one kind, and keeps those that stand a closer look."""
    eroded = kind is Kind.ERODED_BANK
    least_m2 = thresholds.least_erosion_m2 if eroded else thresholds.least_land_change_m2
    grounds = shapely.get_parts(shapely.disjoint_subset_union_all(pieces))
    for ground in grounds[shapely.area(grounds) >= least_m2]:
        sample, point = _sample(ground), ground.point_on_surface()
        before = next((e for e in reversed(earlier) if e.coverage.intersects(point)), None)
        if before and (confidence := _confidence(kind, sample, before, survey, thresholds)):
            outline = ground.simplify(thresholds.outline_tolerance_m)
            yield Change(kind, outline, confidence, before.id, survey.id)


def has_recovered(change: Change, latest: MappedSurvey) -> bool:
    """Whether changed land is what it was again: a crop has come up, or a flood has gone down."""
    if change.kind not in TRANSITIONS or change.after_survey == latest.id:
        return False
    ground = _sample(change.geometry)
    window = latest.grid.window_around(ground)
    if (cover := read_window(latest.cover, latest.grid, window)) is None:
        return False
    restored = _is_one_of(cover.pixels, TRANSITIONS[change.kind][0]) & cover.valid
    return bool(restored[mask_of(ground, window, latest.grid)].mean() > RECOVERED_SHARE)


def _sample(ground: BaseGeometry) -> BaseGeometry:
    square = ground.point_on_surface().buffer(LARGEST_LOOK_M / 2, cap_style="square")
    return ground.intersection(square)


def _confidence(
    kind: Kind,
    ground: BaseGeometry,
    before: MappedSurvey,
    after: MappedSurvey,
    thresholds: Thresholds,
) -> float | None:
    grid = after.grid
    window = grid.window_around(ground).grown(8)
    was, now, image = (
        read_window(b, grid, window) for b in (before.cover, after.cover, after.image)
    )
    if was is None or now is None or image is None:
        return None
    inside = mask_of(ground, window, grid)
    core = cv2.erode(inside.view(np.uint8), np.ones((7, 7), np.uint8)).view(bool)
    # A strip of bank is largely waterline, where the class is always in doubt.
    judged = core if kind is Kind.ERODED_BANK and core.any() else inside
    confidence = math.prod(c.pixels[..., CERTAINTY][judged].mean() / 255 for c in (was, now))
    if confidence < thresholds.land_confidence:
        return None
    if kind is Kind.ERODED_BANK:
        shore = cv2.dilate(inside.view(np.uint8), np.ones((9, 9), np.uint8)).view(bool) & ~inside
        if (was.pixels[..., CLASS][shore] == LandCover.WATER).mean() < SHORE_SHARE:
            return None
    if kind is Kind.LOST_FIELD:
        edges = edge_field(image.pixels, blur_px=0.6)[core]
        coherence = np.hypot(*edges.sum(axis=0)) / (np.hypot(*edges.T).sum() + 1e-6)
        bare = (now.pixels[..., CLASS][inside] == LandCover.BARELAND).mean() > 0.5
        if bare and coherence >= FURROW_COHERENCE:
            return None
    inner = ground.buffer(-2 * RIM_M)  # A plot keeps its outline, whatever becomes of it.
    if likeness(inner or ground, after, before) >= thresholds.same_likeness:
        return None
    return round(float(confidence), 3)
