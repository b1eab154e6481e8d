"""A finding keeps its id from survey to survey, and alerts only when there is news."""

import hashlib
from collections.abc import Iterable

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.history import SAME_THING_SHARE
from landwatch_analysis.shapes import Overlaps
from landwatch_contracts.enums import Kind, Verdict

GROWTH_SHARE = 0.2
GROWTH_M2 = 15.0
"""A finding has grown if it gained both this share and this area since its last alert."""

URGENCY = {verdict.value: place for place, verdict in enumerate(Verdict)}
FAMILIES = {
    Kind.EXTENDED_BUILDING: Kind.NEW_BUILDING,
    Kind.UNREGISTERED_BUILDING: Kind.NEW_BUILDING,
    Kind.MISSING_BUILDING: Kind.DEMOLISHED_BUILDING,
}
"""Kinds of one thing, better known: an earlier survey can show an unregistered roof to be new."""


def first_ids(site: str, findings: GeoDataFrame) -> list[str]:
    """Ids that come from what and where the findings are, so that a repeated run repeats them."""
    places = shapely.bounds(findings.geometry.to_numpy()).round(1).tolist()
    return _unique(
        [f"{site}/{kind}/{place}" for kind, place in zip(findings["kind"], places, strict=True)],
        set(),
    )


def carry_ids(
    fresh: GeoDataFrame, stored: GeoDataFrame, last: NDArray[np.bool_] | None = None
) -> GeoDataFrame:
    """`fresh`, each with the id of the stored finding of its family that it overlaps best.

    The stored findings that `last` marks are matched only after all the others.
    """
    ids, stored_ids = fresh["id"].tolist(), stored["id"].tolist()
    last = np.zeros(len(stored), bool) if last is None else last
    new, old = fresh.geometry.to_numpy(), stored.geometry.to_numpy()
    # Most findings are just as they were, and their ids say so far sooner than their shapes.
    place = {stored_id: j for j, stored_id in enumerate(stored_ids) if not last[j]}
    twin = np.array([place.get(own, -1) for own in ids], int)
    alike = np.flatnonzero(twin >= 0)
    alike = alike[shapely.equals_exact(new[alike], old[twin[alike]], 0.01)]
    rest, free = np.delete(np.arange(len(new)), alike), np.delete(np.arange(len(old)), twin[alike])

    carried: dict[int, str] = {}
    taken = set()
    for i, j in _best_first(fresh.iloc[rest], stored.iloc[free], last[free]):
        if rest[i] not in carried and j not in taken:
            carried[rest[i]] = stored_ids[free[j]]
            taken.add(j)
    used = set(stored_ids)
    for i in rest.tolist():
        ids[i] = carried.get(i) or (_unique([ids[i]], used)[0] if ids[i] in used else ids[i])
    return fresh.assign(id=ids)


def _best_first(
    fresh: GeoDataFrame, stored: GeoDataFrame, last: NDArray[np.bool_]
) -> Iterable[tuple[int, int]]:
    """The pairs of positions that may be one thing."""
    shapes = fresh.geometry.to_numpy().copy(), stored.geometry.to_numpy().copy()
    for each in shapes:  # A register of points has findings with no area, which overlap nothing.
        points = shapely.area(each) == 0
        each[points] = shapely.buffer(each[points], 1, quad_segs=1)
    pairs = Overlaps.of(*shapes)
    new_m2, old_m2 = shapely.area(shapes[0])[pairs.these], shapely.area(shapes[1])[pairs.those]
    new_family, old_family = (
        np.array([FAMILIES.get(kind, kind) for kind in frame["kind"].tolist()], str)
        for frame in (fresh, stored)
    )
    same = new_family[pairs.these] == old_family[pairs.those]
    same &= pairs.areas >= SAME_THING_SHARE * np.minimum(new_m2, old_m2)
    order = np.lexsort((-pairs.areas / (new_m2 + old_m2 - pairs.areas), last[pairs.those]))
    order = order[same[order]]
    return zip(pairs.these[order].tolist(), pairs.those[order].tolist(), strict=True)


def _unique(seeds: list[str], used: set[str]) -> list[str]:
    ids = []
    for seed in seeds:
        while (seed := hashlib.sha256(seed.encode()).hexdigest()[:16]) in used:
            pass
        used.add(seed)
        ids.append(seed)
    return ids


def needs_alert(
    verdict: str, area_m2: float, alerted_verdict: str | None, alerted_area_m2: float | None
) -> bool:
    """Whether a finding is new to subscribers, or worse or larger than when they last heard."""
    if alerted_verdict is None or alerted_area_m2 is None:
        return True
    worse = URGENCY[verdict] < URGENCY[alerted_verdict]
    return worse or area_m2 - alerted_area_m2 >= max(GROWTH_M2, GROWTH_SHARE * alerted_area_m2)
