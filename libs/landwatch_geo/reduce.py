"""Decoding each file once, in the order that it is stored in, however it lies on the grid."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from rasterio import DatasetReader
from rasterio.enums import Interleaving

from landwatch_contracts.cores import thread_count
from landwatch_geo.cores import map_on_cores
from landwatch_geo.decode import open_decoder
from landwatch_geo.depth import find_white
from landwatch_geo.jpeg_tiles import tiles_in
from landwatch_geo.reduced import FULL, Reduced
from landwatch_geo.window import Window

PIECE_PX = 1024
"""About this many pixels squared are decoded at a time."""
SEEKABLE = ("GTiff", "JP2OpenJPEG")
"""The other formats, and a TIFF that is all one strip, can only be decoded from the top."""


def reduce_files(files: Sequence[Reduced]) -> None:
    white = find_white([file.source for file in files])
    runs = thread_count() if len(files) < 4 * thread_count() else 1
    jobs = [(file, run) for file in files for run in range(runs)]
    list(map_on_cores(lambda job: _reduce(*job, runs, white), jobs))


def _reduce(file: Reduced, run: int, runs: int, white: float) -> None:
    memory = np.empty(0, file.dtype)  # Kept, since fresh pages cost as much as the averaging.
    with open_decoder(file.source) as decoder:
        for piece in _pieces(decoder.dataset, run, runs):
            window = file.covering(piece)
            padded = file.beneath(window)
            size = math.prod(padded.shape) * file.bands
            memory = memory if memory.size >= size else np.empty(size, file.dtype)
            pixels = memory[:size].reshape(*padded.shape, file.bands)
            rows, columns = piece.within(padded)
            if decoder.read(piece, white, pixels[rows, columns]):
                pixels[: rows.start] = pixels[rows.stop :] = 0
                pixels[:, : columns.start] = pixels[:, columns.stop :] = 0
                small = cv2.resize(pixels, window.shape[::-1], interpolation=cv2.INTER_AREA)
                weight = cv2.extractChannel(small, file.bands - 1)
                cv2.insertChannel(
                    cv2.addWeighted(weight, FULL / 255, weight, 0, 0), small, file.bands - 1
                )
                file.add(window, small)


def _pieces(dataset: DatasetReader, run: int, runs: int) -> list[Window]:
    """One thread's share of the file, in whole tiles or strips."""
    (height, width), (tile_rows, tile_columns) = dataset.shape, dataset.block_shapes[0]
    columns = tile_columns * max(1, PIECE_PX // tile_columns)
    rows = tile_rows * max(1, PIECE_PX**2 // (min(columns, width) * tile_rows))
    pieces = [
        Window(left, top, min(left + columns, width), min(top + rows, height))
        for top in range(0, height, rows)
        for left in range(0, width, columns)
    ]
    striped = dataset.driver == "GTiff" and tile_columns == width
    one_strip = striped and not dataset.get_tag_item("BLOCK_OFFSET_0_1", "TIFF", 1)
    if dataset.driver not in SEEKABLE or one_strip:
        return [] if run else pieces
    return [piece for piece in pieces[run::runs] if _is_stored(dataset, piece)]


def _is_stored(dataset: DatasetReader, piece: Window) -> bool:
    """A sparse TIFF leaves its empty tiles out."""
    bands = dataset.indexes[: 1 if dataset.interleaving is Interleaving.pixel else 3]
    return dataset.driver != "GTiff" or any(
        dataset.get_tag_item(f"BLOCK_OFFSET_{name}", "TIFF", band)
        for name in tiles_in(dataset, piece)
        for band in bands
    )
