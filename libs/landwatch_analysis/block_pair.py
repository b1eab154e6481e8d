"""One block of a survey beside the latest earlier view of each of its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_analysis.survey import MappedSurvey
from landwatch_geo.blocks import read_window
from landwatch_geo.grid import Block
from landwatch_geo.window import Window

STEP = 2
"""Land is compared at every second pixel, which is still far finer than any finding on it."""
MARGIN_PX = 32
"""Taken from the neighbouring blocks, so that filters give the same on both sides of a seam."""


@dataclass(frozen=True)
class View:
    cover: NDArray[np.uint8]
    image: NDArray[np.uint8]


@dataclass(frozen=True)
class BlockPair:
    """The arrays cover `window` at 1 / `STEP` of the grid's resolution."""

    window: Window
    before: View
    after: View
    both: NDArray[np.bool_]
    """Where both dates have data."""

    @property
    def core(self) -> tuple[slice, slice]:
        """The block's own part of the arrays."""
        margin = MARGIN_PX // STEP
        return np.s_[margin:-margin, margin:-margin]


def pair_block(
    block: Block, survey: MappedSurvey, earlier: Sequence[MappedSurvey]
) -> BlockPair | None:
    """None if no earlier survey saw any of the block."""
    left, top, right, bottom = survey.cover[block].window
    window = Window(
        left - left % STEP, top - top % STEP, right + right % STEP, bottom + bottom % STEP
    )
    square, window = survey.grid.outline(window), window.grown(MARGIN_PX)
    reaching = [other for other in reversed(earlier) if other.coverage.intersects(square)]
    if not reaching or not (after := _view(survey, window)):
        return None
    before = View(np.zeros_like(after.cover), np.zeros_like(after.image))
    unseen = after.cover[..., -1] > 0
    for other in reaching:
        if unseen.any() and (view := _view(other, window)):
            fill = unseen & (view.cover[..., -1] > 0)
            cv2.copyTo(view.cover, fill.view(np.uint8), before.cover)
            cv2.copyTo(view.image, fill.view(np.uint8), before.image)
            unseen &= ~fill
    return BlockPair(window, before, after, before.cover[..., -1] > 0)


def _view(survey: MappedSurvey, window: Window) -> View | None:
    cover = read_window(survey.cover, survey.grid, window)
    image = read_window(survey.image, survey.grid, window)
    if cover is None or image is None:
        return None
    size = (window.shape[1] // STEP, window.shape[0] // STEP)
    return View(
        np.asarray(cv2.resize(cover.pixels, size, interpolation=cv2.INTER_NEAREST), np.uint8),
        np.asarray(cv2.resize(image.pixels, size, interpolation=cv2.INTER_AREA), np.uint8),
    )
