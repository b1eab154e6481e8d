"""Scores a model on tiles, by region."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from landwatch_contracts.cover import CLASS
from landwatch_contracts.errors import InputError
from landwatch_models.tally import Matches, Tally
from landwatch_training.buildings import match_buildings, true_roofs
from landwatch_training.candidates import believed, found_roofs, verdicts_on
from landwatch_training.overlays import Overlay, overlay_of, wrong_roof_pixels
from landwatch_training.predictions import Contender, predict
from landwatch_training.tiles import Split, Tiles

ALL = "all regions"
OVERLAYS_A_REGION = 4


@dataclass
class Scores:
    pixels: Tally = field(default_factory=Tally)
    buildings: Matches = field(default_factory=Matches)
    unverified: Matches = field(default_factory=Matches)
    """The buildings as they would be with no classifier."""
    seconds: float = 0
    mapped_km2: float = 0

    def figures(self) -> dict[str, float]:
        """Everything about all classes together."""
        return {
            "accuracy": self.pixels.accuracy,
            "mean_accuracy": self.pixels.mean_accuracy,
            "mean_iou": self.pixels.mean_iou,
            "weighted_iou": self.pixels.weighted_iou,
            "per_building_precision": self.buildings.precision,
            "per_building_recall": self.buildings.recall,
            "per_building_f1": self.buildings.f1,
            "per_building_f1_unverified": self.unverified.f1,
            "seconds_per_km2": self.seconds / self.mapped_km2,
        }


@dataclass
class Evaluation:
    name: str
    regions: dict[str, Scores]
    """With `ALL` last, if there are several."""
    worst: dict[str, list[Overlay]]
    """Each region's images with most false and missed roof."""
    training: str = ""
    """How the model started, and what its training cost."""


def held_out(tiles: Tiles, split: Split | None = None) -> Tiles:
    """One split, or by default validation and test together: training chooses nothing on either."""
    chosen = tiles.of(split) if split else Tiles(tile for tile in tiles if tile.split != "train")
    if not chosen:
        raise InputError(
            f"No tile is in the {split or 'test or val'} split. Give more labelled ground."
        )
    return chosen


def evaluate(
    contender: Contender, tiles: Tiles, report: Callable[[float], None] = lambda done: None
) -> Evaluation:
    regions: dict[str, Scores] = defaultdict(Scores)
    worst: dict[str, list[Overlay]] = defaultdict(list)
    together, pixel_m2 = Scores(), contender.resolution_m**2
    for done, prediction in enumerate(predict(contender, tiles), 1):
        label, cover = prediction.label, prediction.cover
        source, known = prediction.tiles[0].source, label > 0
        roofs = found_roofs(cover, pixel_m2, contender.thresholds)
        verdicts = verdicts_on(roofs, prediction.rgb, contender.verifier)
        true = true_roofs(label)[known]
        buildings, unverified = (
            match_buildings(
                believed(roofs, cover, each, contender.thresholds)[known], true, pixel_m2
            )
            for each in (verdicts, None)
        )
        for scores in regions[source], together:
            scores.pixels.add(label, cover[..., CLASS])
            scores.buildings = scores.buildings.plus(buildings)
            scores.unverified = scores.unverified.plus(unverified)
            scores.seconds += prediction.seconds
            scores.mapped_km2 += label.size * pixel_m2 / 1e6
        kept, wrong = worst[source], wrong_roof_pixels(label, cover)
        if known.any() and (len(kept) < OVERLAYS_A_REGION or wrong > kept[-1].badness):
            kept.append(overlay_of(prediction, wrong))
            worst[source] = sorted(kept, key=lambda overlay: -overlay.badness)[:OVERLAYS_A_REGION]
        report(done / len(tiles.by_image))
    return Evaluation(
        contender.name, regions | ({ALL: together} if len(regions) > 1 else {}), dict(worst)
    )
