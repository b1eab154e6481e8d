"""New, extended and demolished buildings.

A footprint that an earlier survey lacks is only a candidate, since the model may have missed it
then. It is a change if that survey's probabilities say clearly that the ground was unbuilt, and its
pixels look different.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.changes import Change
from landwatch_analysis.look import likeness, look_at
from landwatch_analysis.shapes import Shapes, covered_share, meets, subtract, wide_parts
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import Kind
from landwatch_geo.cores import map_on_cores

SIGHTINGS = 3
"""How many earlier surveys of a place a building is followed back through while it stands."""
FARTHEST_LOOKS = 26
"""And how many while it is unclear: half a year of weekly flights."""
GRAZED_SHARE = 0.08
"""A footprint with less than this on earlier roofs only grazes a neighbour."""
STOOD_SHARE = 0.25
"""One with this much, or with a building's worth, stood before."""


def find_construction(
    survey: MappedSurvey, earlier: Sequence[MappedSurvey], thresholds: Thresholds
) -> list[Change]:
    """Compares each footprint with the last survey in which its ground was clearly unbuilt.

    Going back past surveys that are unclear is what catches a house that rises a little each week.
    """
    outlines = _large_footprints(survey, thresholds)
    sightings, looks = np.zeros((2, len(outlines)), int)
    found = []
    for place in reversed(range(len(earlier))):
        before = earlier[place]
        asked = np.flatnonzero((sightings < SIGHTINGS) & (looks < FARTHEST_LOOKS))
        asked = asked[meets(before.coverage, outlines[asked])]
        if not len(asked):
            continue
        grounds, source, stood = _not_in(before, outlines[asked], thresholds)
        sightings[asked] += stood
        looks[asked] += 1

        def judge(ground: BaseGeometry, place: int = place) -> float | None:
            confidence = _stands_only_in(ground, survey, earlier[place], thresholds)
            if confidence and _stood_before(ground, survey, earlier[:place], thresholds):
                return None
            return confidence

        for i, confidence in enumerate(map_on_cores(judge, grounds)):
            if confidence:
                kind = Kind.EXTENDED_BUILDING if stood[source[i]] else Kind.NEW_BUILDING
                found.append(Change(kind, grounds[i], confidence, before.id, survey.id))
                sightings[asked[source[i]]] = SIGHTINGS
    return found


def find_demolitions(
    survey: MappedSurvey, earlier: Sequence[MappedSurvey], thresholds: Thresholds
) -> list[Change]:
    """Buildings of the last few surveys of each place whose ground is now seen to be unbuilt."""
    found: list[Change] = []
    later: list[MappedSurvey] = []
    for before in reversed(earlier):
        if not before.coverage.intersects(survey.coverage):
            continue
        outlines = _large_footprints(before, thresholds)
        looks = sum(
            (meets(other.coverage, outlines) for other in later), np.zeros(len(outlines), int)
        )
        outlines = outlines[(looks < SIGHTINGS) & meets(survey.coverage, outlines)]
        standing = np.r_[survey.footprints.geometry.to_numpy(), [c.geometry for c in found]]
        for ground in outlines[covered_share(outlines, standing) < STOOD_SHARE]:
            confidence = _stands_only_in(ground, before, survey, thresholds)
            if confidence and (now := look_at(ground, survey)) and not now.under_trees:
                kind = Kind.DEMOLISHED_BUILDING
                found.append(Change(kind, ground, confidence, before.id, survey.id))
        later.append(before)
        if _seen_enough(survey, later):
            break
    return found


def _seen_enough(survey: MappedSurvey, earlier: Sequence[MappedSurvey]) -> bool:
    shares = [survey.coverage.intersection(e.coverage).area / survey.coverage.area for e in earlier]
    return sum(share > 0.99 for share in shares) >= SIGHTINGS


def _large_footprints(survey: MappedSurvey, thresholds: Thresholds) -> Shapes:
    footprints = survey.footprints
    return np.asarray(footprints.geometry[footprints["area_m2"] >= thresholds.least_change_m2])


def _not_in(
    before: MappedSurvey, outlines: Shapes, thresholds: Thresholds
) -> tuple[Shapes, NDArray[np.intp], NDArray[np.bool_]]:
    """The ground under the outlines that had no roof, and the outline that each piece is of.

    Also, for each outline, whether a building stood there that those pieces would extend.
    """
    rest = subtract(outlines, before.footprints.geometry.to_numpy())
    areas = shapely.area(outlines)
    roofed = areas - shapely.area(rest)
    stood = (roofed >= thresholds.least_change_m2) | (roofed >= STOOD_SHARE * areas)
    whole, partial = (
        np.flatnonzero(roofed < GRAZED_SHARE * areas),
        np.flatnonzero(roofed >= GRAZED_SHARE * areas),
    )
    stood[whole] = False
    parts, source = wide_parts(rest[partial], thresholds.least_width_m, thresholds.least_change_m2)
    return np.r_[outlines[whole], parts], np.r_[whole, partial[source]], stood


def _stands_only_in(
    ground: BaseGeometry, built: MappedSurvey, unbuilt: MappedSurvey, thresholds: Thresholds
) -> float | None:
    """The confidence that a building stands on the ground in one survey and not in the other."""
    without, roof = look_at(ground, unbuilt), look_at(ground, built)
    if without is None or roof is None or without.building > thresholds.unbuilt_probability:
        return None
    confidence = roof.building * (1 - without.building)
    if confidence >= thresholds.change_confidence:
        confidence *= 1 - likeness(ground, built, unbuilt)
    return round(confidence, 3) if confidence >= thresholds.change_confidence else None


def _stood_before(
    ground: BaseGeometry,
    survey: MappedSurvey,
    earlier: Sequence[MappedSurvey],
    thresholds: Thresholds,
) -> bool:
    """Whether the same roof shows in a still earlier survey, so that one date merely missed it."""
    return any(
        (look := look_at(ground, before))
        and look.building > thresholds.building_probability
        and likeness(ground, survey, before) >= thresholds.same_likeness
        for before in _last_to_reach(ground, earlier)
    )


def _last_to_reach(ground: BaseGeometry, earlier: Sequence[MappedSurvey]) -> Iterator[MappedSurvey]:
    reaching = (before for before in reversed(earlier) if before.coverage.intersects(ground))
    return islice(reaching, SIGHTINGS)
