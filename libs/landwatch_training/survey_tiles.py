"""Cuts an orthophoto and its register or polygons into labelled tiles."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import shapely
from geopandas import GeoSeries
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.classify import classify_block
from landwatch_analysis.register_labels import RegisterLabels
from landwatch_analysis.segment import segment_block
from landwatch_analysis.site_layers import check_near
from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.errors import InputError
from landwatch_geo.blocks import BlockFolder, Blocks
from landwatch_geo.cores import map_on_cores
from landwatch_geo.grid import Block, Grid
from landwatch_geo.imagery import ImageryOptions, Orthophoto
from landwatch_geo.layer import Layer
from landwatch_geo.preprocess import preprocess
from landwatch_geo.window import Window
from landwatch_models.engine import Pixels
from landwatch_models.labels import ROOF
from landwatch_models.model import NO_DATA_COLOUR, Model
from landwatch_training.class_labels import ClassLabels
from landwatch_training.split import split_bands
from landwatch_training.tiles import Split, Tile

TILE_PX = 128
"""38 m at 0.3 m: a few houses, so that dropping a tile with a wrong entry loses few right ones."""


@dataclass
class SurveyCutter:
    """Ground that two surveys share falls in the same split in both."""

    model: Model
    """Its footprints show how far the register is offset."""
    register: Layer | None
    polygons: Layer | None
    options: ImageryOptions
    _splits: dict[tuple[int, Window], Split] = field(default_factory=dict)

    def cut(self, name: str, orthophoto: Orthophoto, folder: Path) -> list[Tile]:
        """Writes an image and a label for each block into `folder`."""
        for layer in filter(None, (self.register, self.polygons)):
            check_near(layer, orthophoto.outline)
        grid = Grid.at(*orthophoto.centre, self.model.card.resolution_m)
        image = BlockFolder(folder / "blocks")
        ground = preprocess(orthophoto, (), self.options, grid, (), image, {}).coverage
        labellers = list(self._labellers(image, ground, grid))
        found = []
        for block, raster in image.items():
            label = np.zeros(raster.window.shape, np.uint8)
            for labeller in labellers:
                given = labeller.label(raster.window)
                label = np.where((given > 0) & (given != label & ROOF), given, label) * raster.valid
            if parts := list(_labelled_parts(label, raster.window, grid.window_of(block))):
                rgb = np.where(raster.valid[..., None], raster.pixels[..., :3], NO_DATA_COLOUR)
                cv2.imwrite(str(folder / f"{block}.png"), rgb[..., ::-1].astype(np.uint8))
                cv2.imwrite(str(folder / f"{block}.label.png"), label)
                found += [(block, *part) for part in parts]
        if not found:
            raise InputError(
                f"No outline lies on {name}. Give polygons of the ground that it shows."
            )
        blocks, squares, parts_of_images, areas, roofs = zip(*found, strict=True)
        splits = split_bands([square[:2] for square in squares], areas, roofs)
        outlines = GeoSeries(map(grid.outline, squares), crs=grid.crs).to_crs(4326)
        return [
            Tile(
                source=name,
                image=folder / f"{block}.png",
                label=folder / f"{block}.label.png",
                gsd=grid.resolution_m,
                split=self._splits.setdefault((grid.epsg, square), split),
                weight=area / TILE_PX**2,
                window=part,
                outline=shapely.to_wkt(outline, 7),
            )
            for block, square, part, area, split, outline in zip(
                blocks, squares, parts_of_images, areas, splits, outlines, strict=True
            )
        ]

    def _labellers(
        self, image: Blocks, ground: BaseGeometry, grid: Grid
    ) -> Iterator[RegisterLabels | ClassLabels]:
        thresholds = read_thresholds(self.model.card.thresholds)

        def footprints(block: Block) -> np.ndarray:
            cover = segment_block(image[block], block, grid, self.model)
            frame = classify_block(image[block], cover, block, grid, self.model, thresholds)
            return np.asarray(frame.geometry.to_numpy())

        if self.register:
            found = np.concatenate(list(map_on_cores(footprints, list(image), self.model.workers)))
            yield RegisterLabels.fitted(self.register, found, ground, grid)
        if self.polygons:
            yield ClassLabels.of(self.polygons, ground, grid)


def _labelled_parts(
    label: Pixels, window: Window, core: Window
) -> Iterator[tuple[Window, tuple[int, int, int, int], int, int]]:
    """Each labelled square, its place in the image, and its labelled and its roof pixels."""
    for top, left in product(
        range(core.top, core.bottom, TILE_PX), range(core.left, core.right, TILE_PX)
    ):
        square = Window(left, top, left + TILE_PX, top + TILE_PX)
        if inside := square.overlap(window):
            rows, columns = inside.within(window)
            if (area := np.count_nonzero(label[rows, columns])) >= TILE_PX**2 / 50:
                part = columns.start, rows.start, columns.stop, rows.stop
                yield square, part, int(area), int(np.count_nonzero(label[rows, columns] & ROOF))
