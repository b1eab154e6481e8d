"""What a traced roof goes through to become a footprint."""

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.regularise import regularise
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.thresholds import Thresholds
from landwatch_geo.grid import Grid


def finish_footprints(outlines: Shapes, thresholds: Thresholds) -> tuple[Shapes, NDArray[np.intp]]:
    """Drops specks, fills pinholes and squares the rest. Also gives the index of each one kept."""
    kept = np.flatnonzero(shapely.area(outlines) >= thresholds.least_footprint_m2)
    outlines = outlines[kept]
    for i in np.flatnonzero(shapely.get_num_interior_rings(outlines)):
        holes = outlines[i].interiors
        yards = [h for h in holes if shapely.Polygon(h).area >= thresholds.least_footprint_m2]
        outlines[i] = shapely.Polygon(outlines[i].exterior, yards)
    return regularise(outlines, thresholds.outline_tolerance_m), kept


def footprint_frame(outlines: Shapes, confidence: NDArray[np.float64], grid: Grid) -> GeoDataFrame:
    columns = {"area_m2": shapely.area(outlines).round(1), "confidence": confidence.round(3)}
    return GeoDataFrame(columns, geometry=outlines, crs=grid.crs)
