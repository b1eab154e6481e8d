"""Painting houses, finished or not, and what people keep on their roofs."""

import numpy as np
import shapely
from numpy.random import Generator
from shapely import Point, Polygon, affinity

from landwatch.synthetic.canvas import Canvas, Pixels, mix, rgb
from landwatch.synthetic.scene import FLOOR_M, House, Stage

CONCRETE = ((186, 184, 180), (168, 166, 164), (204, 200, 192), (178, 168, 160), (150, 150, 152))
METAL = ((176, 184, 192), (206, 210, 214), (104, 134, 168), (150, 156, 162))
CLUTTER = ((232, 232, 228), (60, 62, 68), (70, 110, 160), (150, 104, 82), (196, 176, 124))
BRICK = rgb((164, 108, 86))
RUST = rgb((136, 96, 76))


class _Plot:
    """A house's own axes: metres along its long side and across it, from a corner."""

    def __init__(self, outline: Polygon) -> None:
        first, self.corner, last = shapely.get_coordinates(outline)[:3]
        across, along = sorted((first - self.corner, last - self.corner), key=np.linalg.norm)
        self.length, self.width = float(np.hypot(*along)), float(np.hypot(*across))
        self.axes = np.array([along / self.length, across / self.width])

    def box(self, along: float, across: float, length: float, width: float) -> Polygon:
        box = shapely.box(along, across, along + length, across + width)
        return affinity.affine_transform(box, [*self.axes.T.flat, *self.corner])

    def measure(self, x: Pixels, y: Pixels) -> tuple[Pixels, Pixels]:
        a, b, c, d, x0, y0 = map(float, [*self.axes.flat, *self.corner])
        return a * (x - x0) + b * (y - y0), c * (x - x0) + d * (y - y0)


def paint_house(canvas: Canvas, house: House) -> None:
    rng = np.random.default_rng(house.seed)
    if house.stage is not Stage.ROOFED:
        _paint_works(canvas, house)
    elif house.roof == "concrete":
        _paint_flat_roof(canvas, house, rng)
    else:
        _paint_metal_roof(canvas, house, rng)


def _paint_flat_roof(canvas: Canvas, house: House, rng: Generator) -> None:
    plot, top = _Plot(house.outline), house.floors * FLOOR_M
    slab = rgb(rng.choice(CONCRETE)) * float(rng.uniform(0.95, 1.05))
    brush = canvas.brush(house.outline)
    brush.paint(slab * (1.12 + brush.noise(0.02)), top + 0.7)
    brush = canvas.brush(house.outline.buffer(-0.35))
    stained = mix(slab, slab * rgb((0.8, 0.78, 0.75)), brush.noise(0.05, 0.14, 0.3) + 0.1)
    brush.paint(stained * (1 + brush.noise(0.012)), top)

    along, across = rng.choice([0.4, plot.length - 4.2]), rng.choice([0.4, plot.width - 3.2])
    for _ in range(rng.integers(2, 7)):
        spot = rng.uniform(1, plot.length - 2.6), rng.uniform(1, plot.width - 2.6)
        thing = plot.box(*spot, *rng.uniform(0.6, 1.7, 2))
        if rng.random() < 0.5:  # A water tank or a satellite dish.
            thing = Point(thing.centroid).buffer(rng.uniform(0.4, 0.7), quad_segs=3)
        canvas.brush(thing).paint(rgb(rng.choice(CLUTTER)), top + rng.uniform(0.3, 1.1))
    stair_head = canvas.brush(plot.box(along, across, 3.8, 2.8))
    stair_head.paint(slab * (1.07 + stair_head.noise(0.012, 0.015)), top + 2.3)


def _paint_metal_roof(canvas: Canvas, house: House, rng: Generator) -> None:
    plot, brush = _Plot(house.outline), canvas.brush(house.outline)
    along, across = plot.measure(*brush.xy)
    rise = np.minimum(across, plot.width - across)
    sheets = rng.normal(1, 0.03, 64).astype(np.float32)[(along / 0.9).astype(int) % 64]
    colour = rgb(rng.choice(METAL)) * (sheets + 0.02 * brush.stripes(along, 0.9))
    colour = mix(colour, RUST, brush.noise(0.03, 0.08, 0.16) + 3 * (sheets - 1.02))
    brush.paint(colour, house.floors * FLOOR_M + 0.36 * rise)


def _paint_works(canvas: Canvas, house: House) -> None:
    """Strip footings in a pit; then a slab with its columns; then brick walls with no roof."""
    plot, brush = _Plot(house.outline), canvas.brush(house.outline)
    fresh = rgb((198, 197, 192))
    if house.stage is Stage.FOUNDATIONS:
        brush.paint(rgb((138, 120, 98)) * (1 + brush.noise(0.05, 0.05)))
    else:
        brush.paint(fresh * (0.96 + brush.noise(0.015, 0.02, 0.02)), 0.7)
    thick = 0.7 if house.stage is Stage.FOUNDATIONS else 0.35
    alongs, acrosses = (np.linspace(0, side - thick, 4) for side in (plot.length, plot.width))
    if house.stage is Stage.SLAB:
        parts = [plot.box(along, across, thick, thick) for along in alongs for across in acrosses]
    else:
        parts = [plot.box(along, 0, thick, plot.width) for along in alongs]
        parts += [plot.box(0, across, plot.length, thick) for across in acrosses[[0, 2, 3]]]
    colour, height_m = ((fresh, 0.5), (fresh * 0.75, 2.6), (BRICK, FLOOR_M))[house.stage]
    for part in parts:
        canvas.brush(part).paint(colour, height_m)
