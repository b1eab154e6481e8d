"""Divides ground 70/15/15 into training, validation and test."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from landwatch_training.tiles import Split, Tile, Tiles

BANDS: tuple[Split, ...] = "val", "train", "test"
LIMITS = 0.15, 0.85
LEAST_ROOF_SHARE = 0.04


def split_bands(
    corners: Sequence[tuple[int, int]], areas: Sequence[float], roofs: Sequence[float]
) -> list[Split]:
    """Three bands across the ground's longer side, so that few tiles have a neighbour in another.

    The bands are cut by area, unless one would have almost no roofs to learn from or to be scored
    on. Then roofs count too, as much as it takes.
    """
    places, area, roof = np.array(corners), np.array(areas, float), np.array(roofs, float)
    along = int(np.ptp(places, axis=0).argmax())
    order = np.lexsort((places[:, 1 - along], places[:, along]))
    area, roof = area / area.sum(), roof / max(roof.sum(), 1)
    bands = np.empty(len(order), np.intp)
    for measure in area, area + roof, area + 20 * roof:
        shares = measure[order] / measure.sum()
        bands[order] = np.searchsorted(LIMITS, shares.cumsum() - shares / 2)
        if np.bincount(bands, roof, len(BANDS)).min() >= LEAST_ROOF_SHARE:
            break
    return [BANDS[band] for band in bands]


def with_splits(tiles: Tiles) -> Tiles:
    """Gives a split to the tiles that have none, in runs of each source's index.

    An index that lists tiles row by row is then split into bands too.
    """
    unsplit: dict[str, list[Tile]] = defaultdict(list)
    for tile in tiles:
        if tile.split is None:
            unsplit[tile.source].append(tile)
    splits: dict[Tile, Split] = {}
    for run in unsplit.values():
        ones = [1.0] * len(run)
        splits |= dict(
            zip(run, split_bands([(i, 0) for i in range(len(run))], ones, ones), strict=True)
        )
    return Tiles(tile.model_copy(update={"split": splits.get(tile, tile.split)}) for tile in tiles)
