"""Random, augmented crops of tiles."""

import math
from functools import lru_cache

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from landwatch_models.engine import Pixels
from landwatch_models.labels import ROOF
from landwatch_training import scenery, sensor
from landwatch_training.tiles import Tile, Tiles

CACHED_IMAGES = 1500


class Batches(Dataset[tuple[Tensor, Tensor]]):
    """RGB and labels for each step. They depend on the seed and the step alone, so a resumed
    training sees what it would have seen.
    """

    def __init__(
        self, tiles: Tiles, resolution_m: float, size: int, crop_px: int, seed: int
    ) -> None:
        self._tiles, self._list = tiles, list(tiles)
        weights = np.array([tile.weight for tile in tiles])
        self._shares = weights / weights.sum()
        self._resolution_m, self._size, self._crop_px, self._seed = (
            resolution_m,
            size,
            crop_px,
            seed,
        )
        # Tiles that are parts of an image share a large one, so fewer of those are kept.
        self._read = lru_cache(250 if self._list[0].window else CACHED_IMAGES)(self._read_image)

    def __getitem__(self, step: int) -> tuple[Tensor, Tensor]:
        random = np.random.default_rng([self._seed, step])
        rgb, label = zip(*(self._augmented(random) for _ in range(self._size)), strict=True)
        return torch.from_numpy(np.stack(rgb)), torch.from_numpy(np.stack(label))

    def _augmented(self, random: Generator) -> tuple[Pixels, Pixels]:
        rgb, label = self._crop(random)
        if random.random() < 0.1:
            scenery.drift_sand(rgb, label, random)
        if random.random() < 0.2:
            scenery.splice(rgb, label, *self._crop(random), random)
        if random.random() < 0.08:
            scenery.lay_road(rgb, label, random)
        elif random.random() < 0.04:
            scenery.dig_canal(rgb, label, random)
        if random.random() < 0.12:
            scenery.cast_shadows(rgb, label, random)
        rgb = sensor.recolour(sensor.refocus(rgb, random), random)
        for _ in range(random.choice(4, p=(0.75, 0.12, 0.08, 0.05))):
            sensor.cut_off(rgb, label, random)
        return rgb, label

    def _read_image(self, tile: Tile) -> tuple[Pixels, Pixels, float]:
        gsd = max(tile.gsd, self._resolution_m / 1.5)  # Anything finer would alias in the warp.
        rgb, label = self._tiles.read(tile, gsd if gsd > tile.gsd else None)
        return rgb, label if tile.window else _without_lone_roofs(label), gsd

    def _crop(self, random: Generator) -> tuple[Pixels, Pixels]:
        tile = self._list[random.choice(len(self._list), p=self._shares)]
        rgb, label, gsd = self._read(self._tiles.by_image[tile.image][0])
        # Of a few random points, prefer a labelled one, and now and then one on a roof.
        rows, columns = (
            random.integers(*part.indices(side)[:2], 16)
            for part, side in zip(tile.part(tile.gsd / gsd), label.shape, strict=True)
        )
        found = label[rows, columns]
        best = np.argmax((found > 0) * 1 + (found == ROOF) * (random.random() < 0.2))
        zoom = random.uniform(0.3, 0.8) if random.random() < 0.2 else random.uniform(-0.35, 0.3)
        step = self._resolution_m / gsd / math.exp(zoom)
        reach = self._crop_px * step * 0.4
        centre = np.array([columns[best], rows[best]]) + random.uniform(-0.5, 0.5, 2) * reach
        sides = np.array(label.shape[::-1])
        centre = centre.clip(np.minimum(reach, sides / 2), np.maximum(sides - reach, sides / 2))
        angle = random.integers(4) * math.pi / 2 + random.uniform(0, math.pi / 2) * (
            random.random() < 0.7
        )
        cos, sin = math.cos(angle), math.sin(angle)
        turn = step * np.array([[cos, -sin], [sin, cos]]) * [random.choice([-1, 1]), 1]
        matrix = np.c_[turn, centre - turn.sum(1) * self._crop_px / 2]

        def warp(pixels: Pixels, method: int) -> Pixels:
            size, flags = (self._crop_px, self._crop_px), method | cv2.WARP_INVERSE_MAP
            return np.asarray(cv2.warpAffine(pixels, matrix, size, None, flags, cv2.BORDER_REFLECT))

        return warp(rgb, cv2.INTER_LINEAR), warp(label, cv2.INTER_NEAREST)


def _without_lone_roofs(label: Pixels) -> Pixels:
    """Roofs amid unlabelled ground would teach that in such a place everything is roof."""
    unlabelled, ground = label == 0, (label > 0) & (label & ROOF == 0)
    if unlabelled.any() and ground.any():
        to_unlabelled, to_ground = (
            cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
            for mask in (unlabelled, ground)
        )
        label[to_unlabelled < to_ground] = 0
    return label
