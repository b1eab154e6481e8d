"""Scores the outlines that `buildings.geojson` holds, where `landwatch evaluate` scores pixels.

usage: python -m benchmarks.footprints TILES [MODEL]

Each held-out tile is mapped as one block. Its footprints are drawn at its label's own resolution.
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from affine import Affine
from rasterio.features import geometry_mask

from landwatch_analysis.classify import classify_block
from landwatch_analysis.join import join_blocks
from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.enums import LandCover
from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window
from landwatch_models.model import Model, load_model
from landwatch_models.tally import Tally
from landwatch_training.evaluation import held_out
from landwatch_training.tiles import read_tiles, rescale


def outlined(rgb: np.ndarray, gsd: float, model: Model) -> np.ndarray:
    """The pixels that lie in a footprint."""
    grid = Grid(32631, model.card.resolution_m, block_px=2**16)
    thresholds = read_thresholds(model.card.thresholds)
    rgba = cv2.cvtColor(rescale(rgb, gsd / grid.resolution_m), cv2.COLOR_RGB2RGBA)
    rows, columns = rgba.shape[:2]
    window = Window(1, 1, 1 + columns, 1 + rows)  # Clear of the block's sides, which cut roofs.
    image, cover = Raster(rgba, window), Raster(model.segment(rgba), window)
    candidates = classify_block(image, cover, Block(0, 0), grid, model, thresholds)
    footprints = join_blocks([candidates], grid, thresholds).geometry
    transform = grid.transform(window) @ Affine.scale(columns / rgb.shape[1], rows / rgb.shape[0])
    return geometry_mask(footprints, rgb.shape[:2], transform, invert=True)


def main(folder: Path, model_folder: Path | None = None) -> None:
    model, tiles = load_model(model_folder), held_out(read_tiles(folder))
    tallies = defaultdict(Tally)
    for tile, *_ in tiles.by_image.values():
        rgb, label = tiles.read(tile)
        # Only the building class is read, so any other will do for the rest.
        classes = np.where(outlined(rgb, tile.gsd, model), LandCover.BUILDING, LandCover.FIELD)
        tallies[tile.source].add(label, classes)
    for source, tally in tallies.items():
        roofs = tally.matches(LandCover.BUILDING)
        print(
            f"{source}: IoU {roofs.iou:.3f}, "
            f"precision {roofs.precision:.3f}, recall {roofs.recall:.3f}"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
