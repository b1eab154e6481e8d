"""A layer's geometries made into what the rules need: valid, flat, of the right sort, in WGS 84."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import GeometryType

from landwatch_contracts.enums import LayerKind
from landwatch_geo import limits
from landwatch_geo.layer_crs import choose_crs, to_wgs84
from landwatch_geo.rows import CLIP, Request, Rows, counted, listed

SIMPLE_VERTICES = 7
"""A polygon with no more than this has one ring."""


def clean_shapes(rows: Rows, request: Request) -> None:
    """Changes `rows`, and notes all that it does."""
    rows.keep(~shapely.is_missing(rows.shapes) & ~shapely.is_empty(rows.shapes), "with no geometry")
    _check_vertices(rows, request)
    raised = shapely.has_z(rows.shapes) | shapely.has_m(rows.shapes)
    rows.shapes[raised] = shapely.force_2d(rows.shapes[raised])
    _note(rows, raised, "Dropped the heights of {}.")
    if request.kind is not LayerKind.ASSETS:
        _keep_outlines(rows, request)
    if not len(rows.shapes):
        raise request.error(
            f"has no shapes that {request.kind} can be made of. "
            + " ".join([*rows.notes, "Export it with its geometries."])
        )
    crs = choose_crs(rows, request)
    repaired = _repair(rows, np.ones(len(rows.shapes), bool), request)
    if to_wgs84(rows, crs, request):  # Rings that just touched may now just cross.
        _repair(
            rows, repaired | (shapely.get_num_coordinates(rows.shapes) > SIMPLE_VERTICES), request
        )
    _note(rows, repaired, "Repaired the invalid geometry of {}.")
    _note(rows, shapely.get_num_geometries(rows.shapes) > 1, "Kept the parts of {} together.")
    rows.keep(~shapely.is_empty(rows.shapes), "with no area")
    if not len(rows.shapes):
        raise request.error("has only polygons with no area. Export it with more decimals.")


def _note(rows: Rows, which: NDArray[np.bool_], sentence: str) -> None:
    if which.any():
        rows.notes.append(sentence.format(counted(int(which.sum()), "row")))


def _repair(rows: Rows, suspect: NDArray[np.bool_], request: Request) -> NDArray[np.bool_]:
    invalid = suspect.copy()
    invalid[suspect] = ~shapely.is_valid(rows.shapes[suspect])
    collapse = request.kind is LayerKind.ASSETS  # A canal drawn with no width is still a line.
    rows.shapes[invalid] = shapely.make_valid(
        rows.shapes[invalid], method="structure", keep_collapsed=collapse
    )
    return invalid


def _check_vertices(rows: Rows, request: Request) -> None:
    counts = shapely.get_num_coordinates(rows.shapes)
    if counts.sum() > limits.LAYER_VERTICES or counts.max(initial=0) > limits.FEATURE_VERTICES:
        raise request.error(
            f"has {counts.sum():,} vertices, {counts.max():,} of them in one row; the limits are "
            f"{limits.LAYER_VERTICES:,} and {limits.FEATURE_VERTICES:,}. Simplify it. {CLIP}"
        )


def _keep_outlines(rows: Rows, request: Request) -> None:
    """Polygons, which closed lines become. A register may also have points."""
    types = shapely.get_type_id(rows.shapes)
    plain = np.isin(types, (GeometryType.POINT, GeometryType.POLYGON, GeometryType.MULTIPOLYGON))
    rows.shapes[~plain] = [_outline(shape) for shape in rows.shapes[~plain]]
    dimensions = shapely.get_dimensions(rows.shapes)
    _note(
        rows, ~plain & (dimensions == 2), "Took the outlines of {} of closed lines or mixed parts."
    )
    lines = dimensions == 1
    if lines.any() and request.kind is LayerKind.ZONES and request.options.zones_are == "allowed":
        raise request.error(
            f"has lines that do not close, in rows {listed(rows.values.index[lines])}. The ground "
            "inside them would count as forbidden. Close or remove them."
        )
    if request.kind is LayerKind.REGISTER:
        rows.keep(~lines, "of lines that do not close")
    else:
        rows.keep(dimensions == 2, "of points, or lines that do not close")


def _outline(shape: Any) -> Any:
    parts = shapely.get_parts(shape)
    while (shapely.get_type_id(parts) >= GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    dimensions = shapely.get_dimensions(parts)
    if (dimensions == 2).any():
        polygons = parts[dimensions == 2]
        return polygons[0] if len(polygons) == 1 else shapely.multipolygons(polygons)
    if (dimensions == 1).any():
        lines = shapely.multilinestrings(parts[dimensions == 1])
        area = shapely.build_area(shapely.node(lines))
        return lines if area.is_empty else area
    return shapely.multipoints(parts)
