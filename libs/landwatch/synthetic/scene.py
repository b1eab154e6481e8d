"""What stands on the site, in metres from its centre, with axes that follow the fields."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from shapely import LineString, Polygon

FLOOR_M = 3.0


class Stage(IntEnum):
    FOUNDATIONS = 0
    SLAB = 1
    WALLS = 2
    ROOFED = 3


@dataclass(frozen=True)
class House:
    outline: Polygon
    """A rectangle."""
    floors: int
    roof: Literal["concrete", "metal"]
    seed: int
    stage: Stage = Stage.ROOFED


class Tree(NamedTuple):
    x: float
    y: float
    radius_m: float
    palm: bool = False


class Field(NamedTuple):
    outline: Polygon
    orchard: bool


@dataclass
class Scene:
    """The site on one date."""

    fields: list[Field] = field(default_factory=list)
    yards: list[Polygon] = field(default_factory=list)
    """Bare ground."""
    tracks: list[LineString] = field(default_factory=list)
    ditches: list[LineString] = field(default_factory=list)
    roads: list[LineString] = field(default_factory=list)
    paved: list[Polygon] = field(default_factory=list)
    water: list[Polygon] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)
    houses: list[House] = field(default_factory=list)

    def copy(self) -> "Scene":
        return Scene(**{name: list(things) for name, things in vars(self).items()})
