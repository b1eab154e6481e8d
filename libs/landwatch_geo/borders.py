"""Finding the black or white that a program filled unflown ground with, and did not declare.

Shadows and glaring roofs can be just as black or white, so a patch must also lie as a border does.
"""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_geo.decode import SPECK_M2
from landwatch_geo.reduced import true_colours
from landwatch_geo.thumbnail import Thumbnail

FLAT, NEAR = 2, 48
"""The levels by which a border strays from its colour, and by which its compressed fringe does."""
FRINGE_PX = 16
"""How far JPEG smears an edge, in the file's pixels."""
EDGE_SHARE = 0.03
"""With less of the files' edges in a colour, the survey has no border of that colour."""
EDGE_CONTACT_M = 30.0
"""A border turns a corner of the file, or runs at least this far along one edge."""
HOLE_M2 = {0: 200.0, 255: 2_000.0}
"""A patch of one flat colour this large is a hole wherever it lies."""
SOLID_CELLS = 5
"""Only the parts of such a patch that are this wide count, which the shadows of trees are not."""


def clear_borders(thumbnails: Sequence[Thumbnail]) -> None:
    for colour in (0, 255):
        blanks = [
            thumbnail.seen & _within(thumbnail.colours, colour, FLAT) for thumbnail in thumbnails
        ]
        edges = np.concatenate([np.r_[b[0], b[-1], b[:, 0], b[:, -1]] for b in blanks])
        bordered = edges.mean() >= EDGE_SHARE
        for thumbnail, blank in zip(thumbnails, blanks, strict=True):
            source = thumbnail.file.source
            declared = source.blurred_nodata and source.nodata == colour
            if (declared or bordered or colour == 0) and blank.any():
                seeds = _seeds(
                    blank, thumbnail.cell_m, colour, bordered=bordered, declared=declared
                )
                if seeds.any():
                    _clear(thumbnail, seeds, colour)


def _within(colours: NDArray[Any], colour: int, levels: int) -> NDArray[np.bool_]:
    low, high = (colour - levels,) * 3, (colour + levels,) * 3
    return np.asarray(cv2.inRange(colours, np.array(low), np.array(high)) > 0)


def _seeds(
    blank: NDArray[np.bool_], cell_m: float, colour: int, *, bordered: bool, declared: bool
) -> NDArray[np.bool_]:
    _, found, stats, _ = cv2.connectedComponentsWithStats(blank.view(np.uint8))
    labels = np.asarray(found, np.int32)
    count = len(stats)
    lines = labels[0], labels[-1], labels[:, 0], labels[:, -1]
    contact_m = np.array([np.bincount(line, minlength=count) for line in lines]) * cell_m
    square = np.ones((SOLID_CELLS, SOLID_CELLS), np.uint8)
    solid = cv2.morphologyEx(blank.view(np.uint8), cv2.MORPH_OPEN, square).view(bool)
    kept = np.bincount(labels[solid], minlength=count) * cell_m**2 >= HOLE_M2[colour]
    if bordered:
        kept |= (np.count_nonzero(contact_m, axis=0) > 1) | (
            contact_m.max(axis=0) >= EDGE_CONTACT_M
        )
    if declared:
        kept |= contact_m.any(axis=0) | (stats[:, cv2.CC_STAT_AREA] * cell_m**2 >= SPECK_M2)
    kept[0] = False
    return np.asarray(kept[labels])


def _clear(thumbnail: Thumbnail, seeds: NDArray[np.bool_], colour: int) -> None:
    """Takes out what is near the colour and near a seed, and the mixed pixels around that."""
    file = thumbnail.file
    fringe_px = FRINGE_PX / file.factor.min() if file.source.lossy else 0
    reach = 2 * math.ceil(1 + fringe_px / thumbnail.step_px) + 1
    near_seed = cv2.dilate(seeds.view(np.uint8), np.ones((reach, reach), np.uint8))
    levels = NEAR if file.source.lossy else FLAT
    mended = list(file.pieces)
    for index, (part, shelved) in enumerate(file.pieces):
        around = part.grown(1).overlap(file.window) or part
        near = thumbnail.enlarge(near_seed, around)
        if near.any():
            pixels = file.read(around)
            blank = _within(true_colours(pixels), colour, levels) & (pixels[..., 3] > 0)
            cleared = cv2.dilate(blank.view(np.uint8) & near, np.ones((3, 3), np.uint8))
            words = file.shelf.get(shelved).view("<u4")[..., 0] * (
                cleared[part.within(around)] == 0
            )
            mended[index] = part, file.shelf.put(words[..., None].view(np.uint8))
    file.pieces = mended
