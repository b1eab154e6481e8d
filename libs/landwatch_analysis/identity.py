"""A finding keeps its id from survey to survey, and alerts only when there is news."""

import hashlib

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.history import SAME_THING_SHARE
from landwatch_analysis.shapes import Overlaps
from landwatch_contracts.enums import Kind, Verdict

GROWTH_SHARE = 0.2
GROWTH_M2 = 15.0
"""A finding has grown if it gained both this share and this area since its last alert."""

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


def carry_ids(fresh: GeoDataFrame, stored: GeoDataFrame) -> GeoDataFrame:
    """`fresh`, each with the id of the stored finding of its family that it overlaps best."""
    new, old = fresh.geometry.to_numpy(), stored.geometry.to_numpy()
    stored_ids = stored["id"].tolist()
    # A register of points has findings with no area, which overlap nothing.
    new, old = (
        np.where(shapely.area(s) > 0, s, shapely.buffer(s, 1, quad_segs=1)) for s in (new, old)
    )
    pairs = Overlaps.of(new, old)
    new_m2, old_m2 = shapely.area(new)[pairs.these], shapely.area(old)[pairs.those]
    new_family, old_family = (
        np.array([FAMILIES.get(kind, kind) for kind in frame["kind"]], str)
        for frame in (fresh, stored)
    )
    same = new_family[pairs.these] == old_family[pairs.those]
    same &= pairs.areas >= SAME_THING_SHARE * np.minimum(new_m2, old_m2)
    order = np.argsort(-pairs.areas / (new_m2 + old_m2 - pairs.areas), kind="stable")
    order = order[same[order]]
    carried: dict[int, str] = {}
    taken = set()
    for i, j in zip(pairs.these[order].tolist(), pairs.those[order].tolist(), strict=True):
        if i not in carried and j not in taken:
            carried[i] = stored_ids[j]
            taken.add(j)
    ids, used = fresh["id"].tolist(), set(stored_ids)
    for i, own in enumerate(ids):
        ids[i] = carried.get(i) or (_unique([own], used)[0] if own in used else own)
    return fresh.assign(id=ids)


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
    urgency = list(Verdict)
    worse = urgency.index(Verdict(verdict)) < urgency.index(Verdict(alerted_verdict))
    return worse or area_m2 - alerted_area_m2 >= max(GROWTH_M2, GROWTH_SHARE * alerted_area_m2)
