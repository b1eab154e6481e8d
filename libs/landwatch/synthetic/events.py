"""What happens on the site and when, and the finding that each event should give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import shapely
from numpy.random import Generator
from shapely import Polygon

from landwatch.synthetic.plan import Place, Plan, house_on
from landwatch.synthetic.scene import House, Scene, Stage
from landwatch_contracts.enums import Kind, Verdict


@dataclass(frozen=True)
class Event:
    """Something that should give one finding of its kind."""

    kind: Kind
    survey: int = 1
    """The first survey that shows it, counted from 0. The register's errors are there from 0."""
    ground: Literal["forbidden", "buildable", "asset"] = "forbidden"
    """Where a new building stands: in a field, in the village, or there in an asset's buffer."""
    surveys_to_build: int = 1
    """Over several, a new building goes from foundations through slab and walls to its roof."""
    floors: int = 2
    """How many a raised building gains."""


DEFAULT_EVENTS = (
    Event(Kind.NEW_BUILDING),
    Event(Kind.NEW_BUILDING),
    Event(Kind.NEW_BUILDING, ground="buildable"),
    Event(Kind.EXTENDED_BUILDING),
    Event(Kind.DEMOLISHED_BUILDING),
    Event(Kind.UNREGISTERED_BUILDING),
    Event(Kind.MISSING_BUILDING),
)

_PLACES = {
    "forbidden": Place.FIELD,
    "buildable": Place.VACANT_LOT,
    "asset": Place.LOT_OVER_ASSET,
    Kind.EXTENDED_BUILDING: Place.HOUSE_WITH_YARD,
    Kind.DEMOLISHED_BUILDING: Place.HOUSE,
    Kind.RAISED_BUILDING: Place.HOUSE,
    Kind.CLEARED_TREES: Place.ORCHARD,
    Kind.LOST_FIELD: Place.FIELD,
    Kind.ERODED_BANK: Place.BANK,
    Kind.UNREGISTERED_BUILDING: Place.HOUSE,
    Kind.MISSING_BUILDING: Place.VACANT_LOT,
    Kind.MISMATCHED_FOOTPRINT: Place.HOUSE_WITH_YARD,
}
_OF_THE_REGISTER = (Kind.UNREGISTERED_BUILDING, Kind.MISSING_BUILDING, Kind.MISMATCHED_FOOTPRINT)
_FOR_INFORMATION = (Kind.DEMOLISHED_BUILDING, Kind.MISSING_BUILDING, Kind.MISMATCHED_FOOTPRINT)


class Truth(NamedTuple):
    kind: Kind
    verdict: Verdict
    survey: int
    geometry: Polygon


@dataclass
class History:
    scenes: list[Scene]
    """One a survey."""
    register: list[Polygon]
    findings: list[Truth] = field(default_factory=list)


def play(plan: Plan, events: Sequence[Event], surveys: int, rng: Generator) -> History:
    """Events after the last survey take their place but show nowhere."""
    scenes = [plan.scene.copy() for _ in range(surveys)]
    history = History(scenes, [house.outline for house in plan.scene.houses])
    free = {place: iter(plan.places[place]) for place in Place}
    for event in events:
        place = _PLACES[event.ground if event.kind is Kind.NEW_BUILDING else event.kind]
        if (spot := next(free[place], None)) is None:
            raise ValueError(f"The site has no {place} left for {event.kind}. Raise size_m.")
        if event.kind in _OF_THE_REGISTER:
            first, shape = 0, _misregister(event.kind, spot, history.register, rng)
        else:
            first, shape = event.survey, _change(event, spot, plan, scenes[event.survey :], rng)
        if first < surveys:
            history.findings.append(Truth(event.kind, _verdict(event), first, shape))
    return history


def _verdict(event: Event) -> Verdict:
    if event.kind is Kind.NEW_BUILDING and event.ground != "buildable":
        return Verdict.ILLEGAL
    return Verdict.INFO if event.kind in _FOR_INFORMATION else Verdict.INSPECT


def _misregister(kind: Kind, spot: Polygon, register: list[Polygon], rng: Generator) -> Polygon:
    if kind is Kind.MISSING_BUILDING:
        register.append(house_on(spot, rng).outline)
        return register[-1]
    register.remove(spot)
    if kind is Kind.MISMATCHED_FOOTPRINT:
        west, south, east, north = spot.bounds
        register.append(shapely.box(west, south, east + 8, north))
    return spot


def _change(
    event: Event, spot: Polygon, plan: Plan, scenes: list[Scene], rng: Generator
) -> Polygon:
    """Changes every scene from the event on, and gives the ground that changed."""
    standing = next((house for house in plan.scene.houses if house.outline == spot), None)
    if standing is not None:
        return _change_house(event, standing, scenes)
    if event.kind is Kind.NEW_BUILDING:
        house = house_on(spot, rng)
        for age, scene in enumerate(scenes):
            steps = event.surveys_to_build - 1
            stage = Stage(Stage.ROOFED * age // steps) if age < steps else Stage.ROOFED
            scene.yards.append(house.outline.buffer(1.5))
            scene.houses.append(replace(house, stage=stage))
        return house.outline
    for scene in scenes:
        if event.kind is Kind.CLEARED_TREES:
            scene.trees = [t for t in scene.trees if not shapely.contains_xy(spot, t.x, t.y)]
        else:
            (scene.paved if event.kind is Kind.LOST_FIELD else scene.water).append(spot)
    return spot.difference(plan.scene.water[0])


def _change_house(event: Event, house: House, scenes: list[Scene]) -> Polygon:
    if event.kind is Kind.EXTENDED_BUILDING:
        _, south, east, north = house.outline.bounds
        wing = replace(house, outline=shapely.box(east, south, east + 7, north - 1))
        for scene in scenes:
            scene.houses.append(wing)
        return wing.outline
    for scene in scenes:
        scene.houses.remove(house)
        if event.kind is Kind.RAISED_BUILDING:
            scene.houses.append(replace(house, floors=house.floors + event.floors))
    return house.outline
