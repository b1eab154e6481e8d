"""Any orthophoto or surface model as blocks of a grid."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import shapely

from landwatch_contracts.errors import InputError
from landwatch_geo.borders import clear_borders
from landwatch_geo.cores import map_on_cores
from landwatch_geo.grid import Block, Grid
from landwatch_geo.imagery import Orthophoto, open_surface_model
from landwatch_geo.options import ImageryOptions
from landwatch_geo.overviews import coarsest_faithful
from landwatch_geo.raster import Raster
from landwatch_geo.reduce import reduce_files
from landwatch_geo.reduced import Reduced
from landwatch_geo.resample import resample
from landwatch_geo.shelf import Shelf
from landwatch_geo.source import Source
from landwatch_geo.thumbnail import Thumbnail
from landwatch_geo.window import Window

GREY_LEVELS = 1
LEAST_DETAIL_LEVELS = 8
"""A picture that is flat as well as grey is merely poor, and is flagged."""


def standardise(orthophoto: Orthophoto, grid: Grid) -> Iterator[tuple[Block, Raster]]:
    """Images in reading order, with no halo, cropped to the data. Empty blocks are left out.

    Raises `InputError` for what only the pixels show: a file that is cut short, grey or blank.
    """
    sources = [coarsest_faithful(source, grid.resolution_m) for source in orthophoto.sources]
    empty = True
    with _reduced(sources, grid) as files:
        _inspect(orthophoto, files)
        for block, raster in _blocks(files, grid):
            empty = False
            yield block, raster
    if empty:
        raise InputError(f"{orthophoto.name} is blank: no pixel has data. Export it again.")


def standardise_heights(
    dsms: Sequence[Path], options: ImageryOptions, grid: Grid
) -> Iterator[tuple[Block, Raster]]:
    """The same for surface models, in metres."""
    with _reduced(open_surface_model(dsms, options), grid) as files:
        yield from _blocks(files, grid)


@contextmanager
def _reduced(sources: Sequence[Source], grid: Grid) -> Iterator[list[Reduced]]:
    with Shelf() as shelf:
        files = [Reduced(source, grid, shelf) for source in sources]
        reduce_files(files)
        yield [file for file in files if file.pieces]


def _inspect(orthophoto: Orthophoto, files: Sequence[Reduced]) -> None:
    if not files:
        return
    survey_px = sum(math.prod(file.window.shape) for file in files)
    thumbnails = [Thumbnail(file, survey_px) for file in files]
    sample = np.concatenate([t.colours[::2, ::2][t.seen[::2, ::2]] for t in thumbnails])
    red, green, blue = sample.T.astype(np.int16)
    grey = (np.abs(red - green) <= GREY_LEVELS).all() and (
        np.abs(blue - green) <= GREY_LEVELS
    ).all()
    if grey and len(green) and green.std() > LEAST_DETAIL_LEVELS:
        raise InputError(
            f"{orthophoto.name} has no colour: its three bands are the same grey. "
            "Give the RGB orthophoto."
        )
    clear_borders(thumbnails)


def _blocks(files: Sequence[Reduced], grid: Grid) -> Iterator[tuple[Block, Raster]]:
    parts: dict[Block, list[tuple[Reduced, Window]]] = defaultdict(list)
    for file in files:
        data = shapely.union_all([shapely.box(*part.grown(2)) for part, _ in file.pieces])
        ground = shapely.transform(data.segmentize(1000), file.to_ground)
        for block in grid.blocks_under(ground):
            if part := grid.window_of(block).overlap(grid.window_around(ground)):
                parts[block].append((file, part))
    blocks = sorted(parts, key=lambda block: (block.row, block.column))
    rasters = map_on_cores(lambda block: resample(parts[block], grid.window_of(block)), blocks)
    return ((block, raster) for block, raster in zip(blocks, rasters, strict=True) if raster)
