"""Tunes the thresholds that turn a cover into buildings."""

import shutil
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.errors import InputError
from landwatch_models.card import model_files, write_card
from landwatch_models.labels import ANY, ROOF
from landwatch_models.model import Model
from landwatch_models.tally import Matches
from landwatch_training.buildings import match_buildings, true_roofs
from landwatch_training.candidates import believed, found_roofs, verdicts_on
from landwatch_training.destination import check_free, make_folder
from landwatch_training.evaluation import held_out
from landwatch_training.predictions import Contender, predict
from landwatch_training.progress import OnProgress, silent, tracked
from landwatch_training.search import Evolution, Search, Space, Values, evolve, sample
from landwatch_training.tiles import Tiles

SPACE: Space = {
    "building_probability": [step / 50 for step in range(10, 41)],
    "edge_probability": [step / 50 for step in range(8, 51)],
    "least_core_m2": [0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20],
    "least_footprint_m2": [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20],
    "least_confidence": [step / 20 for step in range(2, 19)],
}
CACHED_PIXELS = 3e6
"""Each try goes over all of them, so only the images with most roofs are kept."""


class Result(NamedTuple):
    method: str
    tries: int
    thresholds: dict[str, float]
    tuned_score: float
    held_out_score: float


class CachedCovers:
    """The model runs once, and each try only outlines and matches."""

    def __init__(self, model: Model, tiles: Tiles) -> None:
        self._card, self._images = model.card, []
        roofs = {image: _roof_pixels(tiles, image) for image in tiles.by_image}
        richest = Tiles(sorted((t for t in tiles if roofs[t.image]), key=lambda t: -roofs[t.image]))
        if not richest:
            raise InputError(
                "The held-out tiles have no buildings to tune on. Give more labelled ground."
            )
        pixels = 0
        contender = Contender.of(model)
        # The classifier judges once, the boldest candidates, and each roof inherits its verdict.
        bold = contender.thresholds.model_copy(
            update={"building_probability": 0.3, "least_footprint_m2": 2}
        )
        for prediction in predict(contender, richest):
            left, top, width, height = cv2.boundingRect(prediction.label)
            part = np.s_[top : top + height, left : left + width]
            label, cover = prediction.label[part], prediction.cover[part].copy()
            roofs_here = found_roofs(prediction.cover, contender.resolution_m**2, bold)
            verdicts = verdicts_on(roofs_here, prediction.rgb, model.verifier)
            known = label > 0
            truth = known, true_roofs(label)[known], label[known] & ANY == ROOF
            self._images.append(
                (cover, None if verdicts is None else verdicts[part].copy(), *truth)
            )
            if (pixels := pixels + label.size) > CACHED_PIXELS:
                break

    def score(self, values: Values) -> float:
        """The mean of the roofs' IoU and the F1 of whole buildings."""
        thresholds = read_thresholds(self._card.thresholds | dict(zip(SPACE, values, strict=True)))
        pixel_m2, pixels, buildings = self._card.resolution_m**2, Matches(), Matches()
        for cover, verdicts, known, numbered, roof in self._images:
            found = believed(found_roofs(cover, pixel_m2, thresholds), cover, verdicts, thresholds)[
                known
            ]
            right, said, true = (int(np.count_nonzero(x)) for x in (found[roof], found, roof))
            pixels = pixels.plus(Matches(right, said - right, true - right))
            buildings = buildings.plus(match_buildings(found, numbered, pixel_m2))
        return (pixels.iou + buildings.f1) / 2


def tune(
    model: Model, tiles: Tiles, out: Path, evolution: Evolution, on_progress: OnProgress = silent
) -> list[Result]:
    """Writes a copy of the model with the genetic algorithm's thresholds in its card,
    unless they do worse on the test split.

    Gives the results of the thresholds before, of the genetic algorithm and of random search.
    """
    check_free(out)
    tuned, tested = (CachedCovers(model, part) for part in _parts(tiles))
    make_folder(out)
    before = read_thresholds(model.card.thresholds)
    first = tuple(float(getattr(before, name)) for name in SPACE)
    searches = {
        name: Search(tuned.score) for name in ("before", "genetic algorithm", "random search")
    }
    untuned, genetic, random = searches.values()
    untuned.score(first)
    genetic.score(first)
    evolve(genetic, SPACE, first, evolution, tracked(on_progress, "Evolving"))
    sample(
        random,
        SPACE,
        first,
        len(genetic.tried),
        evolution.seed,
        tracked(on_progress, "Searching at random"),
    )
    results = [
        Result(
            name,
            len(s.tried),
            dict(zip(SPACE, s.best, strict=True)),
            s.tried[s.best],
            tested.score(s.best),
        )
        for name, s in searches.items()
    ]
    for path in model_files(model.folder)[1:]:
        shutil.copyfile(path, out / path.name)
    worse = results[1].held_out_score < results[0].held_out_score
    thresholds = model.card.thresholds | ({} if worse else results[1].thresholds)
    write_card(
        model.card.model_copy(update={"name": out.resolve().name, "thresholds": thresholds}), out
    )
    return results


def _parts(tiles: Tiles) -> tuple[Tiles, Tiles]:
    """Validation and test. With no test split, every other tile of the validation split."""
    validation = held_out(tiles, "val")
    if test := tiles.of("test"):
        return validation, test
    return Tiles(list(validation)[::2]), Tiles(list(validation)[1::2])


def _roof_pixels(tiles: Tiles, image: Path) -> float:
    tile = tiles.by_image[image][0]
    return float(np.count_nonzero(tiles.read(tile)[1] & ANY == ROOF) * tile.gsd**2)
