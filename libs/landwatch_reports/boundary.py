"""Clipping results to the site's boundary layer."""

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray
from rasterio.features import geometry_mask
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.results import SiteResults
from landwatch_contracts.enums import LayerKind
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.window import Window


def layer_over(layer: Layer, ground: BaseGeometry, grid: Grid) -> GeoDataFrame:
    """The part of a layer that lies around some ground, in the grid's CRS."""
    around = GeoDataFrame(geometry=[ground.envelope.buffer(1000).envelope], crs=grid.crs)
    near = layer.frame.clip(around.to_crs(4326).geometry.iloc[0].envelope)
    near = near.to_crs(grid.crs)
    return near.set_geometry(near.geometry.make_valid())


def boundary_of(results: SiteResults) -> BaseGeometry | None:
    """The boundary around the surveys in the grid's CRS, or None if the site has none."""
    if (layer := results.layers.get(LayerKind.BOUNDARY)) is None:
        return None
    ground = shapely.GeometryCollection([survey.coverage for survey in results.surveys])
    return layer_over(layer, ground, results.surveys[-1].grid).union_all()


def clip_footprints(footprints: GeoDataFrame, boundary: BaseGeometry | None) -> GeoDataFrame:
    """Those that reach inside, whole: half a building is no use to anyone."""
    if boundary is None:
        return footprints
    return footprints.iloc[np.sort(footprints.sindex.query(boundary, "intersects"))]


def outside(boundary: BaseGeometry, grid: Grid, window: Window) -> NDArray[np.bool_]:
    """The pixels of a window whose centres lie outside the boundary."""
    part = boundary.intersection(grid.outline(window))
    if not part.area:
        return np.ones(window.shape, bool)
    mask: NDArray[np.bool_] = geometry_mask([part], window.shape, grid.transform(window))
    return mask
