"""Keeps results to the authority's boundary."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

LEAST_INSIDE_M2 = 4.0
"""Something that reaches less than this over the boundary is the neighbour's."""


def clip_to_boundary(frame: GeoDataFrame, boundary: GeoDataFrame) -> GeoDataFrame:
    """The part of each row's geometry inside the boundary, which is in the same CRS."""
    inside = shapely.union_all(boundary.geometry.to_numpy())
    shapely.prepare(inside)
    shapes = frame.geometry.to_numpy().copy()
    keep = shapely.contains(inside, shapes)
    crossing = np.flatnonzero(~keep & shapely.intersects(inside, shapes))
    shapes[crossing] = shapely.buffer(shapely.intersection(shapes[crossing], inside), 0)
    keep[crossing] = shapely.area(shapes[crossing]) >= LEAST_INSIDE_M2
    return frame.set_geometry(shapes, crs=frame.crs)[keep].reset_index(drop=True)
