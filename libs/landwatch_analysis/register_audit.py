"""Checks the register against the roofs, in both directions, without ever altering it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.changes import Change
from landwatch_analysis.latest import latest_survey, standing_footprints
from landwatch_analysis.look import Look, look_at
from landwatch_analysis.register_match import match_entries
from landwatch_analysis.register_offset import estimate_offset
from landwatch_analysis.results import RegisterAudit
from landwatch_analysis.shapes import Overlaps, Shapes, subtract, wide_parts
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.unregistered import find_unregistered
from landwatch_contracts.enums import EntryResult, Kind

WELL_SEEN_M2 = 40.0
ABSENT_SHARE = 0.2
"""An entry with less than this under roof has no building, if its ground is clearly unbuilt."""
MISMATCH_SHARE = 0.4
"""An entry is mismatched if one piece of clearly unbuilt ground takes up this much of it."""
POINT_RADIUS_M = 2.0


@dataclass(frozen=True)
class Audited:
    audit: RegisterAudit
    changes: list[Change]
    entries: Shapes
    """Moved by the offset onto the roofs, in the order of `audit.entries`."""


def audit_register(
    register: GeoDataFrame, surveys: Sequence[MappedSurvey], thresholds: Thresholds
) -> Audited:
    footprints = standing_footprints(surveys)
    roofs = footprints.geometry.to_numpy()
    east_m, north_m = estimate_offset(register.geometry.to_numpy(), roofs)
    entries = shapely.transform(register.geometry.to_numpy(), lambda xy: xy - (east_m, north_m))
    matching = match_entries(entries, roofs, thresholds)
    seen_by = latest_survey(entries, surveys)
    results = np.where(matching.matched, EntryResult.CONFIRMED, EntryResult.NOT_SEEN).astype(object)

    changes = []
    doubted = np.flatnonzero(~matching.matched & (seen_by >= 0))
    for i, bare in zip(doubted, subtract(entries[doubted], roofs), strict=True):
        survey = surveys[seen_by[i]]
        results[i], confidence = _judge(
            entries[i], bare, matching.roofed_share[i], survey, thresholds
        )
        if results[i] in FINDINGS:
            changes.append(Change(FINDINGS[results[i]], entries[i], confidence, None, survey.id))
    unregistered = find_unregistered(footprints, entries, surveys, thresholds)

    seen = [surveys[i] if i >= 0 else None for i in seen_by]
    table = register[["id", "geometry"]].rename(columns={"id": "register_id"})
    table = table.assign(
        result=[str(result) for result in results],
        iou=matching.iou.round(3),
        survey=[survey and survey.id for survey in seen],
        date=[survey and survey.date and survey.date.isoformat() for survey in seen],
    )
    corrected = _corrected(table, entries, roofs, unregistered, (east_m, north_m))
    return Audited(
        RegisterAudit(table, corrected, east_m, north_m), changes + unregistered, entries
    )


FINDINGS = {
    EntryResult.MISSING: Kind.MISSING_BUILDING,
    EntryResult.MISMATCHED: Kind.MISMATCHED_FOOTPRINT,
}


def _judge(
    entry: BaseGeometry,
    bare: BaseGeometry,
    roofed_share: float,
    survey: MappedSurvey,
    thresholds: Thresholds,
) -> tuple[EntryResult, float]:
    """An entry that no footprint matches is wrong only if the pixels clearly say so."""
    if not (whole := look_at(entry if entry.area else entry.buffer(POINT_RADIUS_M), survey)):
        return EntryResult.NOT_SEEN, 0.0
    if roofed_share < ABSENT_SHARE:
        if _is_open(whole, entry.area or math.inf, thresholds):
            return EntryResult.MISSING, round(1 - whole.building, 3)
        return EntryResult.NOT_SEEN, 0.0
    least_m2 = max(thresholds.least_change_m2, MISMATCH_SHARE * entry.area)
    for part in wide_parts(np.array([bare]), thresholds.least_width_m, least_m2)[0]:
        if (look := look_at(part, survey)) and _is_open(look, part.area, thresholds):
            return EntryResult.MISMATCHED, round(1 - look.building, 3)
    return EntryResult.CONFIRMED, 0.0


def _is_open(look: Look, area_m2: float, thresholds: Thresholds) -> bool:
    """The model misses sheds far more often than houses, so small ground must be clearer still."""
    size = min(1.0, area_m2 / WELL_SEEN_M2) ** 2
    return not look.under_trees and look.building < thresholds.missing_probability * size


def _corrected(
    table: GeoDataFrame,
    entries: Shapes,
    roofs: Shapes,
    unregistered: Sequence[Change],
    offset: tuple[float, float],
) -> GeoDataFrame:
    """In the register's own position, so that it can be laid over the authority's other maps."""

    def moved_back(shapes: Shapes) -> Shapes:
        return np.asarray(shapely.transform(shapes, lambda xy: xy + offset))

    shapes = table.geometry.to_numpy().copy()
    redrawn = np.flatnonzero(table["result"] == EntryResult.MISMATCHED)
    roof = Overlaps.of(entries[redrawn], roofs).largest(len(redrawn))
    shapes[redrawn] = moved_back(shapely.intersection(entries[redrawn], roofs[roof]))
    action = np.where(table["result"] == EntryResult.MISMATCHED, "redrawn", "kept")
    kept = GeoDataFrame({"register_id": table["register_id"], "action": action}, geometry=shapes)
    added = moved_back(np.array([change.geometry for change in unregistered], object))
    new = GeoDataFrame({"action": ["added"] * len(added)}, geometry=added)
    frames = [kept[table["result"] != EntryResult.MISSING], new]
    return pd.concat(frames, ignore_index=True).set_crs(table.crs)
