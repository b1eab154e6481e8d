"""Ranks tiles by how far their labels and a model disagree about buildings."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from landwatch_contracts.errors import InputError
from landwatch_models.labels import ANY, ROOF
from landwatch_training.overlays import Overlay, overlay_of, roof_errors
from landwatch_training.predictions import Contender, predict
from landwatch_training.tiles import Tile, Tiles

SLACK_M2 = 100.0
"""Added to each tile's roof, so that a tile with one doubtful shed does not rank worst."""


class Ranked(NamedTuple):
    tile: Tile
    disagreement: float
    """From 0 to 1: about one minus the IoU of buildings."""


def rank_tiles(contender: Contender, tiles: Tiles) -> list[Ranked]:
    """The worst first."""
    ranking = []
    for prediction in predict(contender, tiles):
        for tile in prediction.tiles:
            label, cover = (x[prediction.part(tile)] for x in (prediction.label, prediction.cover))
            false, missed = (int(errors.sum()) for errors in roof_errors(label, cover))
            union = false + np.count_nonzero(label & ANY == ROOF)
            ranking.append(
                Ranked(
                    tile, float((false + missed) / (union + SLACK_M2 / contender.resolution_m**2))
                )
            )
    return sorted(ranking, key=lambda ranked: -ranked.disagreement)


def overlays_of(contender: Contender, ranking: list[Ranked]) -> list[Overlay]:
    badness = dict(ranking)
    overlays = [
        overlay_of(prediction, badness[tile], tile)
        for prediction in predict(contender, Tiles(badness))
        for tile in prediction.tiles
    ]
    return sorted(overlays, key=lambda overlay: -overlay.badness)


def read_dropped(path: Path, tiles: Tiles) -> set[Tile]:
    """The tiles that a file names, one a line."""
    names = set(filter(None, map(str.strip, path.read_text("utf-8-sig", "replace").splitlines())))
    if unknown := sorted(names - {tile.name for tile in tiles}):
        raise InputError(
            f"{path} names {unknown[0][:80]!r}, which is not a training tile of this data. Give "
            "the list that the review page of the same data saved."
        )
    return {tile for tile in tiles if tile.name in names}
