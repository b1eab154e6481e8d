"""Where construction is forbidden: by the zones, and in the buffers of assets."""

from dataclasses import dataclass

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.shapes import Overlaps, Shapes
from landwatch_analysis.site_layers import MARGIN_M

SLIVER_M = 0.05
"""Gaps this thin between forbidden zones come from drawing them, and are no boundary."""


@dataclass(frozen=True)
class Breach:
    """How each of some outlines stands against one rule."""

    touches: NDArray[np.bool_]
    certain: NDArray[np.bool_]
    """It would still hold if the outline were off by the position tolerance."""
    names: list[str]
    """Of the zone or asset, or empty."""


def forbidden_ground(
    zones: GeoDataFrame, elsewhere_forbidden: bool, site: BaseGeometry
) -> BaseGeometry:
    """Ground with no value, or with conflicting values, is not forbidden."""
    shapes = zones.geometry.to_numpy()
    barred = zones["buildable"].eq(False).fillna(False).to_numpy(bool)
    everywhere = [site.envelope.buffer(MARGIN_M / 2)] if elsewhere_forbidden else []
    forbidden = shapely.union_all([*shapes[barred], *everywhere])
    forbidden = forbidden.buffer(SLIVER_M, join_style="mitre").buffer(-SLIVER_M, join_style="mitre")
    free = shapely.union_all(shapes[~barred])
    return forbidden.difference(free)


def zone_breach(
    outlines: Shapes, tolerance_m: NDArray[np.float64], forbidden: BaseGeometry, zones: GeoDataFrame
) -> Breach:
    boundary = forbidden.boundary
    shapely.prepare([forbidden, boundary])
    touches = shapely.intersects(forbidden, outlines)
    certain = touches.copy()
    certain[touches] = ~shapely.dwithin(boundary, outlines[touches], tolerance_m[touches])
    barred = zones[zones["buildable"].eq(False).fillna(False).to_numpy(bool)]
    zone = np.full(len(outlines), -1)
    j, i = shapely.STRtree(outlines).query(barred.geometry.to_numpy(), predicate="intersects")
    zone[i] = j
    return Breach(touches, certain, _names(barred, zone))


def asset_breach(
    outlines: Shapes, tolerance_m: NDArray[np.float64], assets: GeoDataFrame
) -> Breach:
    """Each outline is held to the asset whose buffer it reaches deepest into."""
    shapes, buffers = assets.geometry.to_numpy(), assets["buffer_m"].to_numpy(float)
    j, i = shapely.STRtree(outlines).query(shapes, predicate="dwithin", distance=buffers)
    depths = buffers[j] - shapely.distance(outlines[i], shapes[j])
    certain = np.zeros(len(outlines), bool)
    certain[i[depths > tolerance_m[i]]] = True
    # A polygon's buffer includes the polygon, however small its distance.
    shallow = (shapely.get_dimensions(shapes[j]) == 2) & ~certain[i]
    cores = shapely.buffer(shapes[j[shallow]], (buffers[j] - tolerance_m[i])[shallow])
    certain[i[shallow][shapely.intersects(cores, outlines[i[shallow]])]] = True
    asset = Overlaps(i, j, depths).largest(len(outlines))
    return Breach(asset >= 0, certain, _names(assets, asset))


def _names(features: GeoDataFrame, index: NDArray[np.intp]) -> list[str]:
    names = [*features["name"].fillna(features["id"]), ""]
    return [names[i] for i in index.tolist()]
