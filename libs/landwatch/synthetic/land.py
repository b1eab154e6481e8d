"""Painting what lies flat: fields, yards, tracks, roads and water."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator
from shapely import LineString, Polygon, affinity

from landwatch.synthetic.canvas import Canvas, mix, rgb
from landwatch.synthetic.scene import Field, Scene

DUST = rgb((176, 160, 134))
WEEDS = rgb((88, 106, 62))
WATER = rgb((42, 68, 60))
ASPHALT = rgb((122, 121, 120))
CAR_PAINTS = ((228, 228, 226), (52, 54, 60), (168, 172, 178), (150, 50, 46), (58, 80, 122))
PIECE_M = 40
"""Long things are painted in pieces, so that a slanting one does not pay for its whole bounds."""


class Crop(NamedTuple):
    leaf: tuple[int, int, int]
    soil: tuple[int, int, int]
    cover: float
    """The share of the soil that it hides."""
    row_m: float
    rows: float
    """How clearly its rows show."""


CROPS = {
    "clover": Crop((92, 124, 68), (124, 124, 84), 0.85, 2.4, 0.16),
    "wheat": Crop((104, 130, 76), (136, 130, 92), 0.78, 1.6, 0.22),
    "rice": Crop((124, 144, 80), (102, 114, 72), 0.78, 3.0, 0.16),
    "maize": Crop((84, 112, 62), (134, 126, 92), 0.7, 1.5, 0.3),
    "seedlings": Crop((100, 122, 70), (146, 132, 100), 0.4, 1.8, 0.35),
    "ripe wheat": Crop((166, 156, 104), (134, 124, 84), 0.75, 1.5, 0.22),
    "ploughed": Crop((126, 114, 88), (148, 132, 102), 0.5, 1.5, 0.3),
}
_SHARES = (0.22, 0.2, 0.16, 0.14, 0.1, 0.08, 0.1)
_ORCHARD_FLOOR = Crop((108, 120, 74), (140, 122, 94), 0.35, 4.4, 0.12)


def paint_land(canvas: Canvas, scene: Scene, season: Generator) -> None:
    """Only the crops depend on `season`."""
    canvas.colour[:] = mix(WEEDS, DUST * 0.82, 0.4 + 0.22 * canvas.coarse + 0.15 * canvas.medium)
    canvas.colour *= 1 + 0.06 * canvas.fine
    for field in scene.fields:
        _paint_field(canvas, field, season)
    for yard in scene.yards:
        brush = canvas.brush(yard).fray(1.5)
        trodden = DUST * (0.94 + brush.noise(0.025, 0.03, 0.045))
        brush.paint(mix(trodden, WEEDS, brush.noise(0.12, 0.24, 0.3) - 0.3))
    for ditch in scene.ditches:
        _paint_line(canvas, ditch, 3.0, (70, 92, 54), 0.1)
        _paint_line(canvas, ditch, 1.2, (52, 64, 54), 0.04)
    for track in scene.tracks:
        _paint_line(canvas, track, 4.6, (178, 163, 138), 0.025)
        for side in (-0.8, 0.8):
            _paint_line(canvas, affinity.translate(track, 0, side), 0.7, (190, 176, 152), 0.025)
    for road in scene.roads:
        _paint_line(canvas, road, 10.5, (178, 165, 142), 0.025)
        _paint_line(canvas, road, 7.0, (116, 115, 115), 0.014)
        for dash in _pieces(road, 3)[::3]:
            canvas.brush(dash.buffer(0.07, cap_style="flat")).paint(rgb((190, 190, 184)))
    for yard in scene.paved:
        _paint_car_park(canvas, yard)
    for water in shapely.get_parts(shapely.union_all(scene.water)):
        _paint_water(canvas, water)


def _paint_field(canvas: Canvas, field: Field, season: Generator) -> None:
    crop = list(CROPS.values())[season.choice(len(CROPS), p=_SHARES)]
    tone = rgb(season.normal(1, 0.05) * season.normal(1, 0.01, 3))
    phase, patchy = (
        float(season.uniform(0, 50)),
        float(season.choice([-1, 1]) * season.uniform(0.1, 0.2)),
    )
    if field.orchard:
        crop, tone, phase, patchy = _ORCHARD_FLOOR, rgb((1, 1, 1)), 0, 0.15
    for sown in shapely.get_parts(field.outline.buffer(-0.25)):
        if sown.is_empty:
            continue
        brush = canvas.brush(sown).fray(0.7)
        across = brush.xy[0] + phase + brush.noise(coarse=0.05)
        passes = brush.stripes(across, 5.3) * brush.stripes(across, 3.7)
        rows = brush.stripes(across, crop.row_m)
        cover = crop.cover + crop.rows * rows + 0.08 * passes + brush.noise(0.1, 0.14, patchy)
        shade = 1 + brush.noise(0.04, 0.032, patchy / 7) + 0.025 * passes
        colour = mix(rgb(crop.soil) * tone, rgb(crop.leaf) * tone, cover)
        brush.paint(mix(colour, WEEDS, brush.noise(0.1, 0.45, 0.2) - 0.5) * shade)


def _paint_line(
    canvas: Canvas, line: LineString, width_m: float, colour: tuple[int, int, int], rough: float
) -> None:
    for piece in _pieces(line, PIECE_M):
        brush = canvas.brush(piece.buffer(width_m / 2, quad_segs=3))
        if width_m > 1:
            brush.fray(min(1.2, width_m / 3), 0.3)
        brush.paint(rgb(colour) * (1 + brush.noise(rough, rough, rough)))


def _paint_water(canvas: Canvas, water: Polygon) -> None:
    """Silty water, between reeds that grow into it unevenly."""
    brush = canvas.brush(water.buffer(2.5)).fray(1.5, 0.4)
    brush.paint(rgb((78, 100, 58)) * (1 + brush.noise(0.11, 0.12, 0.06)))
    brush = canvas.brush(water.buffer(1.5)).fray(4, 0.5)
    brush.paint(WATER * (1 + brush.noise(0.002, 0.002, 0.006)), -1.0)


def _paint_car_park(canvas: Canvas, yard: Polygon) -> None:
    brush = canvas.brush(yard.buffer(1)).fray(2, 0.4)
    brush.paint(DUST * (1 + brush.noise(0.025, 0.025, 0.025)))
    brush = canvas.brush(yard).fray(2.5, 0.4)
    dusty = mix(ASPHALT, DUST, 0.15 + brush.noise(0.03, 0.06, 0.16))
    brush.paint(dusty * (1 + brush.noise(0.015, 0.012)))
    west, south, east, north = yard.bounds
    rng = np.random.default_rng(round(abs(west * south)))
    for y in np.arange(south + 2, north - 4, 2.7):
        for x in (west + 1.5, east - 6):
            if rng.random() < 0.4:
                _paint_car(canvas, x, y, rng)


def _paint_car(canvas: Canvas, x: float, y: float, rng: Generator) -> None:
    paint = rgb(rng.choice(CAR_PAINTS))
    for start, end, inset, colour in (
        (0, 4.3, 0, paint),
        (0.6, 3.2, 0.15, rgb((44, 52, 60))),
        (1.1, 2.5, 0.2, paint),
    ):
        part = shapely.box(x + start, y + inset, x + end, y + 1.8 - inset)
        canvas.brush(part.buffer(-0.3).buffer(0.3, quad_segs=2)).paint(colour, 1.3)


def _pieces(line: LineString, length_m: float) -> list[LineString]:
    stops = np.linspace(0, line.length, int(line.length / length_m + 1) * 4 + 1)
    points = shapely.get_coordinates(shapely.line_interpolate_point(line, stops))
    return [LineString(points[i : i + 5]) for i in range(0, len(points) - 1, 4)]
