"""Which CRS a layer is in, and bringing it to WGS 84."""

from functools import partial

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import CRS

from landwatch_geo import limits
from landwatch_geo.cores import map_on_cores
from landwatch_geo.crs import (
    WGS84,
    crs_name,
    is_on_earth,
    lacks_datum_shift,
    parse_crs,
    transformer,
)
from landwatch_geo.rows import Request, Rows

LONGEST_EDGE_M = 200.0
"""A straight edge is a curve in degrees. Pieces this long stay within 2 mm of it."""
PART_POINTS = 200_000


def choose_crs(rows: Rows, request: Request) -> str:
    """The file's own, if its coordinates can be in it, and otherwise `--crs`."""
    points = shapely.get_coordinates(rows.shapes)
    if not np.isfinite(points).all():
        raise request.error("has coordinates that are not numbers. Export it again.")
    in_degrees = bool(max(points.max(), -points.min()) <= 180)
    own = rows.crs if rows.crs and is_on_earth(rows.crs) else None
    given = parse_crs(request.options.crs) if request.options.crs else None
    if own and not (given and CRS(own).is_geographic and not in_degrees):
        crs, origin = own, ""
    elif rows.from_table and in_degrees and not (given and CRS(given).is_geographic):
        crs, origin = WGS84, ", as its values are degrees"
    elif given:
        crs, origin = given, ", from --crs"
    else:
        raise request.error(
            "does not say which CRS it is in. Name it with --crs, such as --crs EPSG:32636."
        )
    note = f"CRS: {crs_name(crs)}{origin}."
    if lacks_datum_shift(crs):
        note += (
            " Its datum is not a known one, so it may lie hundreds of metres off:"
            " export it again with an EPSG code."
        )
    rows.notes.insert(0, note)
    return crs


def to_wgs84(rows: Rows, crs: str, request: Request) -> bool:
    """Changes `rows`. Gives False if they were in WGS 84 already."""
    parsed, bounds = CRS(crs), shapely.bounds(rows.shapes)
    furthest = np.nan_to_num(np.abs(bounds)).max(axis=1).argmax()
    east, north = bounds[furthest, 2:]
    nowhere = request.error(
        f"has coordinates that are not a place in {crs_name(crs)}, such as "
        f"{east:.8g}, {north:.8g} in row {rows.values.index[furthest]}. "
        "Name the right CRS with --crs, and put longitude or easting first."
    )
    if parsed.is_projected:
        longest = LONGEST_EDGE_M / parsed.axis_info[0].unit_conversion_factor
        long = (bounds[:, 2:] - bounds[:, :2]).max(axis=1) > longest
        if shapely.length(rows.shapes[long]).sum() / longest > limits.LAYER_VERTICES / 10:
            raise nowhere
        rows.shapes[long] = shapely.segmentize(rows.shapes[long], longest)
    points = shapely.get_coordinates(rows.shapes)
    moved = not parsed.equals(WGS84, ignore_axis_order=True)
    if moved:
        parts = np.array_split(points, len(points) // PART_POINTS + 1)
        list(map_on_cores(partial(_project, crs), parts))
    if not (np.abs(points) <= (180, 90)).all():
        raise nowhere
    if moved:
        shapely.set_coordinates(rows.shapes, points)
    return moved


def _project(crs: str, points: NDArray[np.float64]) -> None:
    points[:, 0], points[:, 1] = transformer(crs, WGS84).transform(*points.T)
