"""Draws shapes on a tile. Those too small to see cost next to nothing, however many they are."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from landwatch_portal.drawing.shapes import Rows, Shapes
from landwatch_portal.drawing.tile import Rgba, Tile
from landwatch_portal.legend import Style

SPECK_PX = 4
"""A shape smaller than this is one speck."""
PINNED_PX = 18
"""With pins, a shape smaller than this is a pin."""
PIN_PX = 12
"""Only one pin stands in a square of this side."""
WIDE_LINES_ZOOM = 18
FRACTION_BITS = 4
FILLED_APART = 400
"""Up to this many polygons are filled one by one, so that those which overlap leave no hole."""


def paint(
    tile: Tile, shapes: Shapes, styles: Sequence[Style], chosen: Rows, *, pins: bool = False
) -> Rgba:
    """`chosen` gives each shape's style, or -1 to leave it out. Earlier styles lie on top."""
    canvas = tile.blank()  # Colours are premultiplied, so that smooth edges blend correctly.
    rows = shapes.within(*tile.bounds(PIN_PX * tile.scale))
    rows = rows[chosen[rows] >= 0]
    is_small = shapes.sizes_m[rows] < (PINNED_PX if pins else SPECK_PX) * tile.scale * tile.pixel_m
    large, small = rows[~is_small], rows[is_small]
    for number, style in reversed(list(enumerate(styles))):
        _outline(canvas, tile, shapes, large[chosen[large] == number], style)
        if not pins:
            _speckle(canvas, tile, shapes, small[chosen[small] == number], style)
    if pins:
        _pin(canvas, tile, shapes.centres[small], chosen[small], styles)
    return np.asarray(cv2.cvtColor(canvas, cv2.COLOR_mRGBA2RGBA), np.uint8)


def _outline(canvas: Rgba, tile: Tile, shapes: Shapes, rows: Rows, style: Style) -> None:
    geometries = shapes.geometries[rows]
    huge = shapes.sizes_m[rows] > 2 * tile.side_px * tile.pixel_m
    geometries[huge] = shapely.intersection(geometries[huge], shapely.box(*tile.bounds(16)))
    parts = shapely.get_parts(geometries)
    if (nested := shapely.get_type_id(parts) > 3).any():
        parts = np.r_[parts[~nested], shapely.get_parts(parts[nested])]
    parts = parts[~shapely.is_empty(parts)]
    holed = shapely.get_num_interior_rings(parts) > 0
    is_area = shapely.get_dimensions(parts) == 2
    plain = _paths(tile, parts[is_area & ~holed])
    polygons = [_paths(tile, shapely.get_rings(part)) for part in parts[holed]]
    polygons += [[ring] for ring in plain] if len(plain) <= FILLED_APART else [plain]
    for rings in polygons if style.fill else ():
        cv2.fillPoly(canvas, rings, _ink(style, style.fill), shift=FRACTION_BITS)
    if lines := [ring for rings in polygons for ring in rings] + _paths(tile, parts[~is_area]):
        # Wide lines cost far more than thin ones, and would only clog a far or crowded view.
        width = style.line_px if tile.z >= WIDE_LINES_ZOOM else 1
        width = width * tile.scale if len(lines) <= FILLED_APART else 1
        cv2.polylines(canvas, lines, False, _ink(style), width, cv2.LINE_AA, FRACTION_BITS)


def _speckle(canvas: Rgba, tile: Tile, shapes: Shapes, rows: Rows, style: Style) -> None:
    places = tile.to_pixels(shapes.centres[rows])
    # A point has no size, and would be lost as a single pixel where there is room for more.
    points = (shapes.sizes_m[rows] == 0) & (len(rows) <= FILLED_APART)
    for place in places[points].round().astype(int).tolist():
        cv2.circle(canvas, place, 4 * tile.scale, _ink(style), cv2.FILLED, cv2.LINE_AA)
    cells = ((places + 0.5) // tile.scale).astype(int)
    side = tile.side_px // tile.scale
    columns, lines = cells[((cells >= 0) & (cells < side)).all(axis=1)].T
    canvas.reshape(side, tile.scale, side, tile.scale, 4)[lines, :, columns] = _ink(style)


def _pin(
    canvas: Rgba, tile: Tile, centres: NDArray[np.float64], chosen: Rows, styles: Sequence[Style]
) -> None:
    """The squares count from the world's origin, so neighbouring tiles agree on their pins."""
    cells = (centres // (PIN_PX * tile.scale * tile.pixel_m)).astype(np.int64)
    order = np.argsort(chosen, kind="stable")
    _, first = np.unique((cells[:, 0] << 32)[order] + cells[order, 1], return_index=True)
    kept = order[np.sort(first)[::-1]]
    places = (tile.to_pixels(centres[kept]) * 2**FRACTION_BITS).round().astype(int).tolist()
    for place, number in zip(places, chosen[kept], strict=True):
        for radius_px, ink in ((6, (255, 255, 255, 255)), (4.5, _ink(styles[number]))):
            radius = round(radius_px * tile.scale * 2**FRACTION_BITS)
            cv2.circle(canvas, place, radius, ink, cv2.FILLED, cv2.LINE_AA, FRACTION_BITS)


def _paths(tile: Tile, geometries: NDArray[Any]) -> list[NDArray[np.int32]]:
    points = (tile.to_pixels(shapely.get_coordinates(geometries)) * 2**FRACTION_BITS).round()
    fixed, ends = points.astype(np.int32), shapely.get_num_coordinates(geometries).cumsum().tolist()
    return [fixed[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _ink(style: Style, opacity: float = 1) -> tuple[int, ...]:
    return tuple(round(level * opacity) for level in (*bytes.fromhex(style.colour[1:]), 255))
