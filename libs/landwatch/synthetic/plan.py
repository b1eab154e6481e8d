"""The lie of the land: a canal with a road beside it, a village to its west, and fields."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import shapely
from numpy.random import Generator
from shapely import LineString, Point, Polygon, affinity

from landwatch.synthetic.scene import Field, House, Scene, Tree

CANAL_WIDTH_M = 11.0
ROAD_FROM_CANAL_M = 13.0
LOT_M = 18.0
LANE_M = 5.0
BASIN_M = 78.0
"""From one farm track to the next."""
MARGIN_M = 6.0
"""Nothing happens nearer than this to the picture's edge."""


class Place(StrEnum):
    """Where something can happen."""

    FIELD = "field"
    VACANT_LOT = "vacant lot"
    LOT_OVER_ASSET = "lot over an asset"
    HOUSE = "house"
    HOUSE_WITH_YARD = "house with a yard"
    ORCHARD = "orchard"
    BANK = "bank"


@dataclass
class Plan:
    """It depends on seed and size alone, so the first survey is the same whatever happens later."""

    view: Polygon
    canal: LineString
    scene: Scene = field(default_factory=Scene)
    lots: list[Polygon] = field(default_factory=list)
    village: Polygon = field(default_factory=Polygon)
    places: dict[Place, list[Polygon]] = field(default_factory=lambda: defaultdict(list))

    def in_view(self, shape: Polygon) -> bool:
        return bool(self.view.contains(shape) and self.view.exterior.distance(shape) > MARGIN_M)


def lay_out(view: Polygon, rng: Generator) -> Plan:
    west, south, east, north = view.bounds
    ys = np.arange(south - 30, north + 40, 10.0)
    xs = 0.03 * (east - west) + 4 * np.sin(ys / 70 + rng.uniform(0, 6))
    plan = Plan(view, LineString(np.column_stack([xs, ys])))
    plan.scene.water.append(plan.canal.buffer(CANAL_WIDTH_M / 2))
    plan.scene.roads.append(affinity.translate(plan.canal, -ROAD_FROM_CANAL_M))
    _lay_village(plan, xs.min() - ROAD_FROM_CANAL_M - 6, rng)
    _lay_fields(plan, rng)
    _plant_bank(plan, rng)
    for places in plan.places.values():
        places[:] = [places[i] for i in rng.permutation(len(places))]
    return plan


def house_on(lot: Polygon, rng: Generator, *, width_m: float | None = None) -> House:
    """A house that keeps clear of the lot's edges; given a width, it keeps to the west side."""
    west, south, east, north = lot.bounds
    width, depth = width_m or rng.uniform(9.5, LOT_M - 3), rng.uniform(10, LOT_M - 3)
    left = west + 1.5 + (0 if width_m else rng.uniform(0, east - west - 3 - width))
    bottom = south + 1.5 + rng.uniform(0, north - south - 3 - depth)
    outline = shapely.box(left, bottom, left + width, bottom + depth)
    if not width_m:
        outline = affinity.rotate(outline, rng.uniform(-3, 3))
    roof = rng.choice(["concrete", "metal"], p=[0.8, 0.2])
    floors = int(rng.integers(2, 4)) if roof == "concrete" else int(rng.integers(1, 3))
    return House(outline, floors, roof.item(), int(rng.integers(2**31)))


def _lay_village(plan: Plan, east: float, rng: Generator) -> None:
    west, south, _, north = plan.view.bounds
    reach_x, reach_y = max(62, 0.62 * (east - west)), max(62, 0.24 * (north - south))
    rows = int(reach_y / LOT_M) + 1
    for column, row in itertools.product(range(int(reach_x / LOT_M) + 1), range(-rows, rows)):
        right, bottom = (
            east - column * LOT_M - column // 3 * LANE_M,
            row * LOT_M + row // 2 * LANE_M,
        )
        reach = np.hypot((east - right + LOT_M / 2) / reach_x, (bottom + LOT_M / 2) / reach_y)
        if reach < rng.uniform(0.95, 1.1):
            plan.lots.append(shapely.box(right - LOT_M, bottom, right, bottom + LOT_M))
    frontage = [shapely.union(lot, affinity.translate(lot, 12)) for lot in plan.lots]
    plan.village = shapely.union_all(shapely.buffer(frontage, 3, join_style="mitre"))
    plan.scene.yards += list(shapely.get_parts(plan.village))
    for row in range(-rows - rows % 2, rows + 1, 2):
        y = row * LOT_M + row // 2 * LANE_M - LANE_M / 2
        lane = LineString([(west, y), (east + 8, y)]).intersection(plan.village)
        plan.scene.tracks += [part for part in shapely.get_parts(lane) if part.length]

    vacant, house, roomy = Place.VACANT_LOT, Place.HOUSE, Place.HOUSE_WITH_YARD
    first = [vacant, house, roomy, vacant, house, Place.LOT_OVER_ASSET, house, vacant]
    uses = itertools.chain(first, itertools.cycle([house] * 6 + [roomy] + [house] * 6 + [vacant]))
    for index in rng.permutation(len(plan.lots)):
        lot = plan.lots[index]
        use = next(uses) if plan.in_view(lot) else house
        if use in (house, roomy):
            plan.scene.houses.append(house_on(lot, rng, width_m=8 if use is roomy else None))
        if plan.in_view(lot):
            shape = plan.scene.houses[-1].outline if use in (house, roomy) else lot
            plan.places[use].append(shape)
    for x, y in shapely.get_coordinates(plan.village.buffer(2).segmentize(7)):
        if x < east - 4 and rng.random() < 0.45:
            plan.scene.trees.append(Tree(x, y, rng.uniform(2.2, 3.6), rng.random() < 0.5))


def _lay_fields(plan: Plan, rng: Generator) -> None:
    west, south, east, north = plan.view.bounds
    taken = shapely.union(plan.village, affinity.translate(plan.canal, -4).buffer(14))
    uses = itertools.cycle([Place.FIELD] * 3 + [Place.ORCHARD] + [Place.FIELD] * 4 + [Place.HOUSE])
    tracks = np.arange(-BASIN_M * (north // BASIN_M + 2), north + 2 * BASIN_M, BASIN_M) - 30
    for bottom, top in itertools.pairwise(tracks + rng.uniform(-8, 8, len(tracks))):
        if top < south or bottom > north:
            continue
        for lines, y in ((plan.scene.tracks, bottom), (plan.scene.ditches, bottom - 3.4)):
            line = LineString([(west, y), (east, y)]).difference(taken.buffer(-1))
            lines.extend(shapely.get_parts(line))
        for strip in _strips(west, bottom + 2, east, top - 4.6, rng):
            left, low, right, high = strip.bounds
            ends = [shapely.box(left, y, right, y + 26) for y in (low, high - 26)]
            ends = [end for end in ends if plan.in_view(end) and taken.distance(end) > 8]
            use = next(uses) if ends and right - left >= LOT_M else None
            if use is Place.ORCHARD:
                _plant_orchard(plan, strip.difference(taken), rng)
            if use is Place.HOUSE:
                plan.scene.houses.append(farm := house_on(ends[0], rng))
                plan.scene.yards.append(farm.outline.buffer(3.5))
            elif use:
                plan.places[use].append(ends[0])
            for part in shapely.get_parts(strip.difference(taken)):
                if part.intersects(plan.view):
                    plan.scene.fields.append(Field(part, use is Place.ORCHARD))


def _strips(
    west: float, south: float, east: float, north: float, rng: Generator
) -> Iterator[Polygon]:
    """Long narrow holdings, as inheritance leaves them; some are halved again."""
    while west < east:
        width = rng.uniform(7, 14) if rng.random() < 0.3 else rng.uniform(LOT_M, 25)
        cuts = [south, north]
        if rng.random() < 0.35:
            cuts.insert(1, south + (north - south) * rng.uniform(0.46, 0.54))
        for low, high in itertools.pairwise(cuts):
            yield shapely.box(west, low, west + width, high)
        west += width


def _plant_orchard(plan: Plan, ground: Polygon, rng: Generator) -> None:
    west, south, east, north = ground.bounds
    for x, y in itertools.product(np.arange(west + 3, east, 4.4), np.arange(south + 3, north, 4.4)):
        if ground.contains(Point(x, y).buffer(1.5, quad_segs=1)):
            dx, dy = rng.normal(0, 0.4, 2)
            plan.scene.trees.append(Tree(x + dx, y + dy, rng.uniform(2.3, 3.2)))


def _plant_bank(plan: Plan, rng: Generator) -> None:
    """Trees line the east bank, but for the open stretches where it can give way."""
    bank = affinity.translate(plan.canal, CANAL_WIDTH_M / 2)
    for distance in np.arange(bank.length / 2 % 90, bank.length, 90):
        bite = affinity.scale(bank.interpolate(distance).buffer(1), 9, 18)
        if plan.in_view(bite):
            plan.places[Place.BANK].append(bite)
    open_stretches = shapely.MultiPolygon(plan.places[Place.BANK])
    for distance in np.arange(0, bank.length, 4.5):
        spot = affinity.translate(bank.interpolate(distance), rng.uniform(2, 4))
        if rng.random() < 0.75 and not open_stretches.dwithin(spot, 5):
            plan.scene.trees.append(Tree(spot.x, spot.y, rng.uniform(2.4, 4.4), rng.random() < 0.2))
