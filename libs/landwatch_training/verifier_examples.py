"""Candidates as the segmenter really proposes them, each marked right or wrong by the labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_contracts.cover import BUILDING, EDGE
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY, ROOF
from landwatch_models.model import Model
from landwatch_models.verifier import CROP_PX, candidate_crop
from landwatch_training.crops import Batches
from landwatch_training.tiles import Tiles

LEAST_PX = 70
RIGHT_SHARE = 0.6
WRONG_SHARE = 0.25
"""A candidate with a share of true roof between these two teaches nothing, and is left out."""
SCENE_PX = 256


@dataclass(frozen=True)
class Examples:
    crops: Pixels
    is_building: NDArray[np.bool_]


def augmented_examples(
    model: Model, tiles: Tiles, scenes: int, seed: int, report: Callable[[float], None]
) -> Examples:
    """The segmenter has learnt its own tiles, so it errs on them only in poor light or focus, or
    when it is asked to be bold.
    """
    batches = Batches(tiles, model.card.resolution_m, 1, SCENE_PX, seed)
    random = np.random.default_rng(seed)
    found: list[tuple[Pixels, bool]] = []
    for scene in range(scenes):
        rgb, label = (tensor[0].numpy() for tensor in batches[scene])
        found += _candidates(model, rgb, label, random.uniform(0.15, 0.5))
        report((scene + 1) / scenes)
    return _stacked(found)


def plain_examples(model: Model, tiles: Tiles) -> Examples:
    """The candidates that the product would meet on these tiles."""
    found: list[tuple[Pixels, bool]] = []
    for first, *_ in tiles.by_image.values():
        found += _candidates(model, *tiles.read(first, model.card.resolution_m), 0.5)
    return _stacked(found)


def _candidates(
    model: Model, rgb: Pixels, label: Pixels, probability: float
) -> Iterator[tuple[Pixels, bool]]:
    cover = model.segment(np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)))
    roof = (cover[..., BUILDING] > 255 * probability) & (cover[..., EDGE] < 220)
    contours, _ = cv2.findContours(roof.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for contour in contours:
        if cv2.contourArea(contour) < LEAST_PX:
            continue
        under = label[cv2.fillPoly(np.zeros_like(label), [contour], (1,)) > 0] & ANY
        right, wrong = (under == ROOF).mean(), ((under > 0) & (under & ROOF == 0)).mean()
        if right >= RIGHT_SHARE or wrong >= 1 - WRONG_SHARE:
            outline = cv2.approxPolyDP(contour, 1.0, closed=True)[:, 0].astype(np.float64) + 0.5
            yield candidate_crop(rgb, outline), right >= RIGHT_SHARE


def _stacked(found: list[tuple[Pixels, bool]]) -> Examples:
    crops = np.array([crop for crop, _ in found], np.uint8).reshape(-1, CROP_PX, CROP_PX, 4)
    return Examples(crops, np.array([is_building for _, is_building in found], bool))
