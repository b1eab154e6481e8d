"""Makes one finding of all the changes that belong to one real-world thing."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from landwatch_analysis.changes import Change
from landwatch_analysis.land_change import has_recovered
from landwatch_analysis.latest import latest_survey
from landwatch_analysis.shapes import Overlaps, Shapes, covered_share, meets, subtract, wide_parts
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import CONSTRUCTION, Kind

SAME_THING_SHARE = 0.3
"""Two outlines are of one thing if they share this much of the smaller."""
TOUCHING_M = 1.0


def follow_changes(
    surveys: Sequence[MappedSurvey], changes: Sequence[Sequence[Change]], thresholds: Thresholds
) -> list[Change]:
    """The changes that still hold after the last survey, each thing once."""
    by_id = {survey.id: survey for survey in surveys}
    known: list[Change] = []
    for survey, found in zip(surveys, changes, strict=True):
        found = [change for change in found if change.before_survey in by_id]
        known = _still_holding(_not_superseded(known, survey, by_id), found, survey)
        fresh = []
        for family in (CONSTRUCTION, *((kind,) for kind in Kind if kind not in CONSTRUCTION)):
            places = [i for i, change in enumerate(known) if change.kind in family]
            old = [known[i] for i in places]
            fresh += _absorb(old, [c for c in found if c.kind in family], by_id, thresholds)
            for i, change in zip(places, old, strict=True):
                known[i] = change
        known += fresh
    latest = latest_survey(_outlines(known), surveys)
    return [c for c, i in zip(known, latest, strict=True) if not has_recovered(c, surveys[i])]


def _outlines(changes: Sequence[Change]) -> Shapes:
    return np.array([change.geometry for change in changes], object)


def _not_superseded(
    known: list[Change], survey: MappedSurvey, surveys: Mapping[str, MappedSurvey]
) -> list[Change]:
    """An aligned survey finds again, in the right place, what was true in an unaligned one."""
    if survey.alignment.state == "failed":
        return known
    doubtful = np.flatnonzero([surveys[c.after_survey].alignment.state == "failed" for c in known])
    seen_again = set(doubtful[meets(survey.coverage, _outlines(known)[doubtful], "contains")])
    return [change for i, change in enumerate(known) if i not in seen_again]


def _still_holding(
    known: list[Change], found: Sequence[Change], survey: MappedSurvey
) -> list[Change]:
    """Drops construction that has since been pulled down, and demolitions that never were."""
    outlines = _outlines(known)
    razed = _outlines([change for change in found if change.kind is Kind.DEMOLISHED_BUILDING])
    gone = covered_share(outlines, razed) > 0.5
    doubtful = np.flatnonzero([change.kind is Kind.DEMOLISHED_BUILDING for change in known])
    if len(doubtful):
        built = _outlines([change for change in (*known, *found) if change.kind in CONSTRUCTION])
        stands = covered_share(outlines[doubtful], survey.footprints.geometry.to_numpy()) > 0.5
        gone[doubtful] = stands & (covered_share(outlines[doubtful], built) < SAME_THING_SHARE)
    affected = (*CONSTRUCTION, Kind.DEMOLISHED_BUILDING)
    return [c for c, off in zip(known, gone, strict=True) if not (off and c.kind in affected)]


def _absorb(
    old: list[Change],
    found: Sequence[Change],
    surveys: Mapping[str, MappedSurvey],
    thresholds: Thresholds,
) -> list[Change]:
    """Grows the `old` changes by those `found` that continue them, and gives back the others."""
    if not old or not found:
        return list(found)
    outlines, known = _outlines(found), _outlines(old)
    reach = shapely.buffer(outlines, TOUCHING_M, join_style="mitre")
    nearest = Overlaps.of(reach, known).largest(len(found))
    repeated = covered_share(outlines, known)
    added, source = wide_parts(
        subtract(outlines, known), thresholds.least_width_m, thresholds.least_change_m2
    )
    fresh = []
    for i, (change, j) in enumerate(zip(found, nearest, strict=True)):
        raised = change.kind is Kind.RAISED_BUILDING
        if j < 0:
            fresh.append(change)
            continue
        shared = change.geometry.intersection(known[j]).area
        same = repeated[i] >= SAME_THING_SHARE or shared >= SAME_THING_SHARE * known[j].area
        goes_on = _days_between(old[j], change, surveys) <= thresholds.construction_gap_days
        spreads = change.kind not in (Kind.NEW_BUILDING, Kind.DEMOLISHED_BUILDING) and not raised
        if (raised and not (same and goes_on)) or not (same or (spreads and goes_on)):
            fresh.append(change)
        elif raised or i in source:
            old[j] = _grown(old[j], change, added[source == i])
    return fresh


def _days_between(old: Change, new: Change, surveys: Mapping[str, MappedSurvey]) -> int:
    then, now = surveys[old.after_survey].date, surveys[new.after_survey].date
    return (now - then).days if then and now else 0


def _grown(old: Change, new: Change, added: Shapes) -> Change:
    joined = shapely.union_all(
        shapely.buffer([old.geometry, *added], TOUCHING_M / 2, join_style="mitre")
    )
    heights = [h for h in (old.added_height_m, new.added_height_m) if not math.isnan(h)]
    return old._replace(
        geometry=joined.buffer(-TOUCHING_M / 2, join_style="mitre") if len(added) else old.geometry,
        confidence=max(old.confidence, new.confidence),
        after_survey=new.after_survey,
        added_height_m=round(sum(heights), 1) if heights else math.nan,
    )
