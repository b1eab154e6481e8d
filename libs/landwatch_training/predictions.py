"""What a model says of each tile."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from landwatch_analysis.thresholds import Thresholds, read_thresholds
from landwatch_models.engine import Pixels, has_gpu
from landwatch_models.model import Model
from landwatch_models.verifier import Verify
from landwatch_training.tiles import Tile, Tiles


@dataclass(frozen=True)
class Contender:
    """Anything that gives a cover for RGBA: a model, or a baseline."""

    name: str
    segment: Callable[[Pixels], Pixels]
    resolution_m: float
    thresholds: Thresholds
    workers: int = 1
    verifier: Verify | None = None

    @classmethod
    def of(cls, model: Model, name: str | None = None) -> "Contender":
        card = model.card
        thresholds = read_thresholds(card.thresholds)
        return cls(
            name or card.name,
            model.segment,
            card.resolution_m,
            thresholds,
            model.workers,
            model.verifier,
        )


@dataclass(frozen=True)
class Prediction:
    """One image, with the labels of all of its tiles that were asked for."""

    tiles: list[Tile]
    rgb: Pixels
    label: Pixels
    cover: Pixels
    seconds: float
    """In the model: of one core, or of waiting for the GPU."""
    resolution_m: float

    def part(self, tile: Tile) -> tuple[slice, slice]:
        return tile.part(tile.gsd / self.resolution_m)


def predict(contender: Contender, tiles: Tiles) -> Iterator[Prediction]:
    clock = time.perf_counter if has_gpu() else time.thread_time

    def one(members: list[Tile]) -> Prediction:
        rgb, label = tiles.read(members[0], contender.resolution_m)
        rgba = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA), np.uint8)
        began = clock()
        cover = contender.segment(rgba)
        return Prediction(members, rgb, label, cover, clock() - began, contender.resolution_m)

    images = list(tiles.by_image.values())
    at_once = 4 * contender.workers  # So that no more than these wait in memory.
    with ThreadPoolExecutor(contender.workers) as pool:
        for first in range(0, len(images), at_once):
            yield from pool.map(one, images[first : first + at_once])
