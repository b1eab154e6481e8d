"""A teacher for the classes of open ground: a linear head on frozen DINOv2 features.

A network that is trained on one region's classes learns that unfamiliar ground is field. The
frozen features cannot learn that, so the head carries over to other continents.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from landwatch_contracts.cover import CERTAINTY, CLASS
from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError
from landwatch_models.engine import Pixels
from landwatch_models.labels import NOT_ROOF, ROOF
from landwatch_models.model import Model
from landwatch_training.cell_features import CellFeatures
from landwatch_training.fill import cover_of
from landwatch_training.tiles import Tiles, rescale

GROUND = [cover for cover in LandCover if cover != LandCover.BUILDING]
BITS = np.array([1 << cover for cover in GROUND], np.uint8)
CELLS_A_LABEL = 60
POINT_WEIGHT = 15.0
"""A point is worth this many cells of a map, whose neighbours are much alike."""
PRIOR = np.array([0.5, 1.6, 1.0, 1.0, 0.4], np.float32)
"""The head smears streets over their verges, misses shrubs and takes deep shade for water."""
VOTES = np.array([0.7, 0.7, 0, 0.15, 0], np.float32)
"""For the earlier model's class. Its streets and trees are crisp, and rarely wrong."""
PLAUSIBLE = 0.75
"""A class stays in a pixel's label if it is this near to the likeliest."""

Floats = NDArray[np.float32]


def thinned(tiles: Tiles, most: int) -> set[Path]:
    """At most so many images of each source, evenly spread."""
    sources = defaultdict(list)
    for image, (tile, *_) in tiles.by_image.items():
        sources[tile.source].append(image)
    return {image for images in sources.values() for image in images[:: -(-len(images) // most)]}


class Teacher:
    """A `fill.Guess`. It learns from `tiles` and `points` when it is first asked."""

    def __init__(self, tiles: Tiles, points: Path, earlier: Model) -> None:
        self._tiles, self._earlier = tiles, earlier
        self._points = _read_points(points, tiles)

    def __call__(self, rgb: Pixels, gsd: float) -> Pixels:
        cover = cover_of(self._earlier, rgb, gsd)
        rgb_as_cover = rescale(rgb, gsd / self._earlier.card.resolution_m)
        with torch.no_grad():
            cells = self._head(torch.from_numpy(self._features(rgb, gsd))).softmax(-1).numpy()
        odds = (
            np.dstack([_guided(plane, rgb_as_cover) for plane in np.moveaxis(cells, -1, 0)]) * PRIOR
        )
        odds /= odds.sum(2, keepdims=True)
        odds += (
            (cover[..., CLASS, None] == GROUND)
            * VOTES
            * (cover[..., CERTAINTY, None] / np.float32(255))
        )
        return np.asarray((odds >= PLAUSIBLE * odds.max(2, keepdims=True)) @ BITS)

    @cached_property
    def _features(self) -> CellFeatures:
        return CellFeatures()

    @cached_property
    def _head(self) -> Callable[[Tensor], Tensor]:
        cells, labels, weights = (
            torch.tensor(np.array(x)) for x in zip(*self._examples(), strict=True)
        )
        return _fit_head(cells, labels, weights)

    def _examples(self) -> Iterator[tuple[Floats, int, float]]:
        random, mapped = np.random.default_rng(0), thinned(self._tiles, 120)
        for image, (tile, *_) in self._tiles.by_image.items():
            if image not in mapped and image not in self._points:
                continue
            rgb, label = self._tiles.read(tile)
            named = [int(v) for v in np.unique(label) if 0 < v < NOT_ROOF and not v & ROOF]
            if not named and image not in self._points:
                continue
            cells = self._features(rgb, tile.gsd)
            for value in named:
                share = cv2.resize(
                    np.float32(label == value), cells.shape[1::-1], interpolation=cv2.INTER_AREA
                )  # type: ignore[call-overload]
                for cell in random.permutation(cells[share > 0.8])[:CELLS_A_LABEL].copy():
                    yield cell, value, 1.0
            for column, row, value in self._points.get(image, []):
                at = np.array([row, column]) * cells.shape[:2] // label.shape
                yield (
                    cells[tuple(at.clip(0, np.array(cells.shape[:2]) - 1))].copy(),
                    value,
                    POINT_WEIGHT,
                )


def _read_points(path: Path, tiles: Tiles) -> dict[Path, list[tuple[int, int, int]]]:
    images = {f"{image.parent.name}/{image.name}": image for image in tiles.by_image}
    points = defaultdict(list)
    try:
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
            points[images[row["image"]]].append(
                (int(row["column"]), int(row["row"]), int(row["label"]))
            )
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"{path} does not list points on these training tiles ({error}). Give a CSV file with "
            "the columns image, column, row and label."
        ) from error
    return dict(points)


def _fit_head(cells: Tensor, labels: Tensor, weights: Tensor) -> Callable[[Tensor], Tensor]:
    """Logistic regression, with labels that are sets of classes."""
    mean, deviation = cells.mean(0), cells.std(0)
    standard, allowed = (cells - mean) / deviation, (labels[:, None] & torch.from_numpy(BITS)) > 0
    linear = nn.Linear(cells.shape[1], len(GROUND))
    for parameter in linear.parameters():
        nn.init.zeros_(parameter)
    optimiser = torch.optim.LBFGS(linear.parameters(), max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        likelihood = linear(standard).log_softmax(1).masked_fill(~allowed, -99).logsumexp(1)
        total: Tensor = (
            3e-3 * linear.weight.square().sum() - (likelihood * weights).sum() / weights.sum()
        )
        total.backward()
        return total

    optimiser.step(loss)
    return lambda cells: linear((cells - mean) / deviation)


def _guided(cells: Floats, rgb: Pixels) -> Floats:
    """Enlarges one probability so that its edges follow the image's (He, Sun and Tang's filter)."""

    def mean(plane: np.ndarray) -> Floats:
        return np.asarray(cv2.blur(plane, (17, 17)))

    plane = np.asarray(cv2.resize(cells, rgb.shape[1::-1]))
    guide = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (5, 5), 0).astype(np.float32)
    centre, level = mean(guide), mean(plane)
    slope = (mean(guide * plane) - centre * level) / (mean(guide * guide) - centre**2 + 60)
    return np.asarray((mean(slope) * guide + mean(level - slope * centre)).clip(1e-4, 1))
