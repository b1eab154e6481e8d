"""Turns polygons that name a class into labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.register_labels import burn
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.site_layers import on_grid
from landwatch_contracts.errors import InputError
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.window import Window
from landwatch_models.card import CLASSES
from landwatch_models.engine import Pixels


@dataclass(frozen=True)
class ClassLabels:
    """Ground under no polygon is unlabelled. Where polygons overlap, the smallest counts."""

    shapes: Shapes
    values: NDArray[np.int32]
    grid: Grid

    @classmethod
    def of(cls, layer: Layer, ground: BaseGeometry, grid: Grid) -> Self:
        frame = on_grid(layer, ground, grid)
        frame = frame.iloc[np.argsort(-frame.area.to_numpy(), kind="stable")]
        names = [str(name).strip().lower() for name in frame["name"]]
        if unknown := sorted(set(names) - set(CLASSES)):
            raise InputError(
                f"{layer.name} has the class {unknown[0]!r}. Give each polygon one of "
                f"{', '.join(CLASSES)}, in the column that --class-column names."
            )
        values = np.array([1 << CLASSES.index(name) for name in names], np.int32)
        return cls(frame.geometry.to_numpy(), values, grid)

    def label(self, window: Window) -> Pixels:
        return burn(self.shapes, self.values, window, self.grid).astype(np.uint8)
