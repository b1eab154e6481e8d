"""The preprocess stage: standardise, rate, align and cut a survey into blocks."""

import tempfile
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_geo.align import Reference, align
from landwatch_geo.alignment import Alignment
from landwatch_geo.blocks import BlockFolder, Blocks, read_window
from landwatch_geo.cores import map_on_cores
from landwatch_geo.coverage import trace_coverage
from landwatch_geo.grid import Block, Grid
from landwatch_geo.imagery import ImageryOptions, Orthophoto
from landwatch_geo.quality import Quality, rate_quality
from landwatch_geo.raster import Raster
from landwatch_geo.standardise import standardise, standardise_heights
from landwatch_geo.warp import Warp

__all__ = ["Prepared", "Reference", "preprocess"]


@dataclass(frozen=True)
class Prepared:
    coverage: BaseGeometry
    quality: Quality
    alignment: Alignment


def preprocess(
    orthophoto: Orthophoto,
    dsms: Sequence[Path],
    options: ImageryOptions,
    grid: Grid,
    references: Sequence[Reference],
    image: MutableMapping[Block, Raster],
    heights: MutableMapping[Block, Raster],
) -> Prepared:
    """Fills `image` and `heights` with aligned blocks. The image's blocks carry the halo.

    Needs 45 MB of scratch disk for each km² at 0.3 m, and twice that again for a surface model.
    """
    with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        raw = BlockFolder(Path(scratch, "image"))
        raw.update(standardise(orthophoto, grid))
        coverage = trace_coverage(raw, grid)
        quality = rate_quality(orthophoto, raw, grid)
        alignment, warp = align(raw, coverage, grid, references)
        if warp:
            coverage = warp.undo_outline(coverage)
        _cut(raw, coverage, grid, warp, grid.halo_px, image)
        if dsms:
            raw = BlockFolder(Path(scratch, "heights"))
            raw.update(standardise_heights(dsms, options, grid))
            _cut(raw, coverage, grid, warp, 0, heights)
    return Prepared(coverage, quality, alignment)


def _cut(
    raw: Blocks,
    coverage: BaseGeometry,
    grid: Grid,
    warp: Warp | None,
    halo_px: int,
    into: MutableMapping[Block, Raster],
) -> None:
    reach = shapely.buffer(coverage, 2.0, join_style="mitre")  # The coverage is not pixel-exact.

    def cut(block: Block) -> None:
        core = grid.window_of(block)
        ground = shapely.intersection(reach, grid.outline(core.grown(halo_px)))
        raster = (warp.undo if warp else read_window)(raw, grid, grid.window_around(ground))
        if raster and (own := raster.cropped(core)) and own.valid.any():
            into[block] = raster

    list(map_on_cores(cut, grid.blocks_under(reach)))
