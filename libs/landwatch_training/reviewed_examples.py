"""The candidates that inspectors have judged, whether or not this model would propose them."""

import numpy as np

from landwatch_models.labels import ANY, ROOF
from landwatch_models.verifier import candidate_crop
from landwatch_training.tiles import Tiles
from landwatch_training.verifier_examples import Examples

COPIES = 8
"""They are few among the thousands that are found in tiles, and each is a case that mattered."""


def with_reviewed(examples: Examples, tiles: Tiles, resolution_m: float) -> Examples:
    crops, is_building = [examples.crops], [examples.is_building]
    for tile in tiles:
        if tile.candidate:
            rgb, label = tiles.read(tile, resolution_m)
            crop = candidate_crop(rgb, np.array(tile.candidate) * tile.gsd / resolution_m)
            crops.append(np.repeat(crop[None], COPIES, axis=0))
            is_building.append(np.full(COPIES, (label & ANY == ROOF).any()))
    return Examples(np.concatenate(crops), np.concatenate(is_building))
