"""Counts pixels block by block, for class areas, the transition matrix and patch scores."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_analysis.block_pair import MARGIN_PX, STEP, BlockPair
from landwatch_analysis.results import GroundSummary
from landwatch_contracts.cover import CLASS
from landwatch_contracts.enums import LandCover
from landwatch_geo.grid import Grid
from landwatch_geo.patches import PATCH_M, patch_names
from landwatch_geo.raster import Raster

NAMES = [land_cover.name.lower() for land_cover in LandCover]
LEAST_SCORED_M2 = 400.0
"""A patch with less ground in both surveys gets no score."""


@dataclass
class Tally:
    classes: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(NAMES), int))
    transitions: NDArray[np.int64] = field(default_factory=lambda: np.zeros(len(NAMES) ** 2, int))
    patch_pixels: Counter[str] = field(default_factory=Counter)
    patch_ssim: Counter[str] = field(default_factory=Counter)
    """Summed over the patch's pixels."""

    @classmethod
    def of_cover(cls, cover: Raster) -> Self:
        seen = cover.valid.view(np.uint8)
        counts = cv2.calcHist([cover.pixels], [CLASS], seen, [len(NAMES)], [0, len(NAMES)])
        return cls(classes=counts.ravel().astype(int))

    def add_pair(self, pair: BlockPair, ssim: NDArray[np.float32], grid: Grid) -> None:
        both, ssim = pair.both[pair.core], ssim[pair.core]
        was, now = (view.cover[pair.core][..., CLASS][both] for view in (pair.before, pair.after))
        self.transitions += np.bincount(was * len(NAMES) + now, minlength=len(NAMES) ** 2)

        left, top, right, bottom = pair.window.grown(-MARGIN_PX)
        xs = (np.arange(left, right, STEP) + STEP / 2) * grid.resolution_m
        ys = (np.arange(top, bottom, STEP) + STEP / 2) * -grid.resolution_m
        columns, rows = (np.flatnonzero(np.diff(v // PATCH_M, prepend=np.inf)) for v in (xs, ys))
        names = patch_names(np.tile(xs[columns], len(rows)), np.repeat(ys[rows], len(columns)))
        for counter, values in ((self.patch_pixels, both), (self.patch_ssim, ssim * both)):
            sums = np.add.reduceat(np.add.reduceat(values, columns, 1, float), rows, 0)
            counter.update(dict(zip(names, sums.ravel().tolist(), strict=True)))

    def add(self, other: "Tally") -> None:
        self.classes += other.classes
        self.transitions += other.transitions
        self.patch_pixels.update(other.patch_pixels)
        self.patch_ssim.update(other.patch_ssim)

    def summary(self, grid: Grid) -> GroundSummary:
        def areas(pixels: NDArray[np.int64], pixel_m2: float) -> dict[str, float]:
            return dict(zip(NAMES, (pixels * pixel_m2).round(1).tolist(), strict=True))

        coarse_m2 = grid.pixel_m2 * STEP**2
        rows = self.transitions.reshape(len(NAMES), -1)
        return GroundSummary(
            class_areas_m2=areas(self.classes, grid.pixel_m2),
            transitions_m2={
                name: areas(row, coarse_m2)
                for name, row in zip(NAMES, rows, strict=True)
                if rows.any()
            },
            patch_ssim={
                name: round(self.patch_ssim[name] / pixels, 3)
                for name, pixels in sorted(self.patch_pixels.items())
                if pixels * coarse_m2 >= LEAST_SCORED_M2
            },
        )
