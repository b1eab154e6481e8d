"""Any orthophoto or surface model as blocks of a grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely

from landwatch_contracts.errors import InputError
from landwatch_geo.cores import map_on_cores
from landwatch_geo.depth import find_white
from landwatch_geo.grid import Block, Grid
from landwatch_geo.imagery import Orthophoto
from landwatch_geo.options import ImageryOptions
from landwatch_geo.raster import Raster
from landwatch_geo.reduced import Reduced
from landwatch_geo.resample import resample
from landwatch_geo.source import Source, open_source
from landwatch_geo.window import Window

MEMORY_BYTES = 300 << 20
"""Reduced files beyond this much go to the temporary folder."""


def standardise(orthophoto: Orthophoto, grid: Grid) -> Iterator[tuple[Block, Raster]]:
    """Images in reading order, with no halo, cropped to the data. Empty blocks are left out."""
    empty = True
    for block, raster in _blocks(orthophoto.sources, grid):
        empty = False
        yield block, raster
    if empty:
        raise InputError(f"{orthophoto.name} is blank: no pixel has data. Export it again.")


def standardise_heights(
    dsms: Sequence[Path], options: ImageryOptions, grid: Grid
) -> Iterator[tuple[Block, Raster]]:
    """The same for surface models, in metres."""
    return _blocks([open_source(path, options, heights=True) for path in dsms], grid)


def _blocks(sources: Sequence[Source], grid: Grid) -> Iterator[tuple[Block, Raster]]:
    white = find_white(sources)
    files = [Reduced(source, grid) for source in sources]
    with TemporaryDirectory(prefix="landwatch-") as scratch:
        spill = sum(file.nbytes for file in files) > MEMORY_BYTES
        for number, file in enumerate(files):
            file.allocate(Path(scratch, str(number)) if spill else None)
        list(map_on_cores(lambda file: file.fill(white), files))
        parts = _parts(files, grid)
        blocks = sorted(parts, key=lambda block: (block.row, block.column))
        rasters = map_on_cores(lambda block: resample(parts[block], grid.window_of(block)), blocks)
        for block, raster in zip(blocks, rasters, strict=True):
            if raster:
                yield block, raster


def _parts(files: Sequence[Reduced], grid: Grid) -> dict[Block, list[tuple[Reduced, Window]]]:
    """For each block, the files that reach it and the window that each may cover."""
    parts = defaultdict(list)
    for file in files:
        if file.filled:
            data = shapely.union_all([shapely.box(*part.grown(2)) for part in file.filled])
            ground = shapely.transform(data.segmentize(1000), file.to_ground)
            for block in grid.blocks_under(ground):
                if part := grid.window_of(block).overlap(grid.window_around(ground)):
                    parts[block].append((file, part))
    return parts
