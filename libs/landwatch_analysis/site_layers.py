"""Brings the part of a layer that a site needs onto the site's grid."""

import numpy as np
import shapely
from geopandas import GeoDataFrame, GeoSeries
from shapely.geometry.base import BaseGeometry

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer

NEAR_DEGREES = 0.1
"""About 10 km. A layer with nothing this near to a site is of another place or in a wrong CRS."""
MARGIN_M = 200.0


def check_near(layer: Layer, ground_wgs84: BaseGeometry) -> None:
    west, south, east, north = ground_wgs84.bounds
    around = shapely.box(west, south, east, north).buffer(NEAR_DEGREES, join_style="mitre")
    if layer.kind is LayerKind.BOUNDARY:
        around = ground_wgs84
    shapely.prepare(around)
    if not shapely.intersects(around, layer.frame.geometry.to_numpy()).any():
        left, bottom, right, top = layer.frame.total_bounds
        raise InputError(
            f"{layer.name}: this {layer.kind} layer lies around latitude {(bottom + top) / 2:.4f}, "
            f"longitude {(left + right) / 2:.4f}, away from the imagery at latitude "
            f"{(south + north) / 2:.4f}, longitude {(west + east) / 2:.4f}. Check that it is the "
            "right file, and that its CRS and axis order are right."
        )


def in_wgs84(ground: BaseGeometry, grid: Grid) -> BaseGeometry:
    return GeoSeries([ground], crs=grid.crs).to_crs(4326).iloc[0]


def on_grid(layer: Layer, ground: BaseGeometry, grid: Grid) -> GeoDataFrame:
    """The features on or near the ground. Very large ones are cut off well outside it."""
    reach_m = MARGIN_M + (layer.frame["buffer_m"].max() if layer.kind is LayerKind.ASSETS else 0)
    west, south, east, north = in_wgs84(ground.envelope.buffer(reach_m), grid).bounds
    left, bottom, right, top = layer.frame.bounds.to_numpy().T
    near = (left <= east) & (right >= west) & (bottom <= north) & (top >= south)
    frame = layer.frame[near].reset_index(drop=True)
    shapes = frame.geometry.to_numpy().copy()
    vast = np.maximum(right - left, top - bottom)[near] > NEAR_DEGREES
    # A piece far from the UTM zone would not project.
    shapes[vast] = shapely.intersection(shapes[vast], shapely.box(west, south, east, north))
    frame = frame.set_geometry(shapely.segmentize(shapes, 0.002), crs=4326).to_crs(grid.crs)
    shapes = frame.geometry.to_numpy().copy()
    invalid = ~shapely.is_valid(shapes)
    shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure")
    return frame.set_geometry(shapes, crs=grid.crs)[~shapely.is_empty(shapes)].reset_index(
        drop=True
    )
