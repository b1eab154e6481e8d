"""A survey's rasters kept block by block, so that no stage needs a whole one in memory."""

import mmap
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import Path

import numpy as np

from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window

Blocks = Mapping[Block, Raster]
"""Each raster covers the part of its block that the survey reaches, and perhaps a halo."""


def read_window(blocks: Blocks, grid: Grid, window: Window) -> Raster | None:
    """A copy of any window, across blocks, with no data where the survey has none.

    Gives None if no block reaches the window.
    """
    pixels = None
    for block in grid.blocks_in(window):
        raster, wanted = blocks.get(block), grid.window_of(block).overlap(window)
        if raster and wanted and (part := raster.cropped(wanted)):
            if pixels is None:
                pixels = np.zeros((*window.shape, part.pixels.shape[2]), part.pixels.dtype)
            pixels[part.window.within(window)] = part.pixels
    return None if pixels is None else Raster(pixels, window)


class BlockFolder(MutableMapping[Block, Raster]):
    """Blocks in a scratch folder, uncompressed, so that a window costs only its own pages."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._stored: dict[Block, tuple[Window, tuple[int, ...], np.dtype]] = {}

    def __getitem__(self, block: Block) -> Raster:
        window, shape, dtype = self._stored[block]
        with (self._folder / str(block)).open("rb", buffering=0) as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return Raster(np.ndarray(shape, dtype, mapped), window)

    def __setitem__(self, block: Block, raster: Raster) -> None:
        path = self._folder / str(block)
        path.unlink(missing_ok=True)  # A reader may still have the old file mapped.
        np.ascontiguousarray(raster.pixels).tofile(path)
        self._stored[block] = raster.window, raster.pixels.shape, raster.pixels.dtype

    def __delitem__(self, block: Block) -> None:
        del self._stored[block]
        (self._folder / str(block)).unlink()

    def __iter__(self) -> Iterator[Block]:
        return iter(sorted(self._stored, key=lambda block: (block.row, block.column)))

    def __len__(self) -> int:
        return len(self._stored)
