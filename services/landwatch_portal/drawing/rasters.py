"""Tiles of a survey's imagery and land cover."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import rasterio
from numpy.typing import NDArray
from pyproj import Transformer
from rio_tiler.errors import TileOutsideBounds
from rio_tiler.io import Reader

from landwatch_contracts.cover import CERTAINTY, CLASS
from landwatch_contracts.enums import NO_DATA
from landwatch_geo.grid import Block, Grid
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import decode
from landwatch_platform.signed_urls import url_to_read
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Work
from landwatch_portal.drawing.memo import Memo
from landwatch_portal.drawing.tile import Rgba, Tile
from landwatch_reports.palette import colour_table

GDAL_SETTINGS = {
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "CPL_VSIL_CURL_USE_HEAD": "NO",
    "CPL_VSIL_CURL_CACHE_SIZE": 128 << 20,
    "GDAL_HTTP_TIMEOUT": 30,
}
OVERVIEW_STEP = 8
"""Far views use every eighth pixel of a block, so a whole large site stays in memory."""

_pieces: Memo[Rgba] = Memo(256 << 20, lambda pixels: pixels.nbytes)


def cog_tile(work: Work, preparation: str, tile: Tile) -> Rgba:
    url = url_to_read(work.settings, keys.cog(preparation))
    try:
        with rasterio.Env(**GDAL_SETTINGS), Reader(url) as cog:
            image = cog.tile(
                tile.x,
                tile.y,
                tile.z,
                tilesize=tile.side_px,
                resampling_method="bilinear",
                reproject_method="bilinear",
            )
    except TileOutsideBounds:
        return tile.blank()
    return np.dstack([*image.data[:3], np.where(image.mask > 0, 255, 0)]).astype(np.uint8)


def block_tile(work: Work, preparation: Preparation, tile: Tile) -> Rgba:
    """The imagery at the model's resolution, for the moments before its COG is written."""
    return _warp(work, preparation, keys.images(preparation.id), tile, lambda rgba: rgba)


def cover_tile(work: Work, preparation: Preparation, mapping: str, tile: Tile) -> Rgba:
    def coloured(cover: Rgba) -> Rgba:
        return colour_table()[np.where(cover[..., CERTAINTY] > 0, cover[..., CLASS], NO_DATA)]

    return _warp(work, preparation, keys.covers(mapping), tile, coloured)


def _warp(
    work: Work, preparation: Preparation, prefix: str, tile: Tile, colour: Callable[[Rgba], Rgba]
) -> Rgba:
    grid, canvas = Grid(**preparation.grid), tile.blank()

    def piece(block: Block, step: int) -> Rgba:
        def load() -> Rgba:
            core = grid.window_of(block)
            pixels = np.zeros((*core.shape, 4), np.uint8)
            if part := decode(work.store.get(f"{prefix}{block}")).cropped(core):
                pixels[part.window.within(core)] = part.pixels
            return np.ascontiguousarray(colour(pixels[step // 2 :: step, step // 2 :: step]))

        return _pieces.get((prefix, block, step), load)

    blocks = list(map(Block.parse, preparation.image_blocks))
    corners = _corners(grid, blocks, tile)
    touches = ((corners.max(axis=1) > -1) & (corners.min(axis=1) < tile.side_px)).all(axis=1)
    for number in np.flatnonzero(touches):
        span_px = np.hypot(*(corners[number, 1] - corners[number, 0]))
        pixels = piece(blocks[number], OVERVIEW_STEP if span_px < grid.block_px / 4 else 1)
        unit = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * len(pixels) - 0.5
        fit = np.linalg.lstsq(np.c_[unit, np.ones(4)], corners[number])[0].T
        cv2.warpAffine(
            pixels, fit, canvas.shape[:2], canvas, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT
        )
    return canvas


def _corners(grid: Grid, blocks: list[Block], tile: Tile) -> NDArray[np.float64]:
    """Of each block, in the tile's pixels. Over one block the projection is as good as affine."""
    steps = np.array(blocks).reshape(-1, 1, 2) + np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    east, south = np.moveaxis(steps * grid.block_px * grid.resolution_m, -1, 0)
    return tile.to_pixels(np.stack(_to_mercator(grid.epsg).transform(east, -south), axis=-1))


@cache
def _to_mercator(epsg: int) -> Transformer:
    return Transformer.from_crs(epsg, 3857, always_xy=True)
