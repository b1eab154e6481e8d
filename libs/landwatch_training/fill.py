"""Names the open ground that a label leaves open, so that training does not forget its classes."""

from collections.abc import Callable, Collection
from pathlib import Path

import cv2
import numpy as np

from landwatch_contracts.cover import BUILDING, CERTAINTY, CLASS
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY, NOT_ROOF, ROOF, SEAM
from landwatch_models.model import Model
from landwatch_training.tiles import Tile, Tiles, rescale, resize_label

Guess = Callable[[Pixels, float], Pixels]
"""From RGB and its metres a pixel to a label, at any resolution."""
SURE_ROOF, SURE_GROUND = 0.9, 0.15
"""Probabilities of a building."""
BLANK_LEVEL = 4


def cover_of(model: Model, rgb: Pixels, gsd: float) -> Pixels:
    rgb = rescale(rgb, gsd / model.card.resolution_m)
    return model.segment(np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)))


def guess_of(model: Model) -> Guess:
    """The model's own class, where that is more likely than not."""

    def guess(rgb: Pixels, gsd: float) -> Pixels:
        cover = cover_of(model, rgb, gsd)
        return np.where(cover[..., CERTAINTY] > 127, 1 << cover[..., CLASS], ANY).astype(np.uint8)

    return guess


def _completed(label: Pixels, rgb: Pixels, gsd: float, model: Model) -> Pixels:
    """Says whether unlabelled pixels are roof, where the model is sure.

    Town maps leave out whole streets, and then a town's open ground would never be learnt.
    """
    if not (unlabelled := (label == 0) & (rgb.max(2) > BLANK_LEVEL)).any():
        return label
    building = resize_label(cover_of(model, rgb, gsd)[..., BUILDING], label.shape) / 255
    sure = unlabelled & (building > SURE_ROOF), unlabelled & (building < SURE_GROUND)
    return np.select(sure, [np.uint8(ROOF), np.uint8(NOT_ROOF)], label)


def fill_labels(
    tiles: Tiles,
    guess: Guess,
    images: Collection[Path],
    folder: Path,
    report: Callable[[float], None],
    completer: Model | None = None,
) -> Tiles:
    """Narrows "not a building" to the guess, in the training tiles of `images`.

    With a `completer`, tiles that label only buildings first have their gaps filled by it.
    The new labels are written to `folder`, and those that are there already are kept.
    """
    folder.mkdir(parents=True, exist_ok=True)
    training, filled = tiles.of("train"), {}
    for number, (image, (tile, *_)) in enumerate(training.by_image.items()):
        path = folder / f"{number}.png"
        if image in images and not path.exists():
            rgb, label = training.read(tile)
            if (label & ANY == NOT_ROOF).any():
                label = _completed(label, rgb, tile.gsd, completer) if completer else label
                unnamed = label & ANY == NOT_ROOF
                narrowed = label & (resize_label(guess(rgb, tile.gsd), label.shape) | SEAM)
                label = np.where(unnamed & (narrowed & ANY > 0), narrowed, label)
            path.with_suffix(".partial").write_bytes(cv2.imencode(".png", label)[1].tobytes())
            path.with_suffix(".partial").replace(path)
        filled[image] = path if image in images else tile.label
        report((number + 1) / len(training.by_image))

    def relabelled(tile: Tile) -> Tile:
        return (
            tile.model_copy(update={"label": filled[tile.image]}) if tile.split == "train" else tile
        )

    return Tiles(map(relabelled, tiles))
