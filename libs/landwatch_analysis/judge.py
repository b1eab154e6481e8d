"""Gathers the facts of each finding, and has the rules give it a verdict."""

from collections.abc import Mapping, Sequence

import numpy as np
from geopandas import GeoDataFrame
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.verdicts import Facts, rule_on
from landwatch_analysis.zoning import Breach, asset_breach, forbidden_ground, zone_breach
from landwatch_contracts.enums import Kind, LayerKind
from landwatch_geo.layer import Layer


def judge_findings(
    findings: GeoDataFrame,
    surveys: Sequence[MappedSurvey],
    layers: Mapping[LayerKind, Layer],
    near: Mapping[LayerKind, GeoDataFrame],
    ground: BaseGeometry,
    register_offset_m: float,
    thresholds: Thresholds,
) -> GeoDataFrame:
    """Adds `verdict`, `rule` and `reason`. `near` holds the layers' features on the grid."""
    by_id = {survey.id: survey for survey in surveys}
    ids = list(zip(findings["before_survey"], findings["after_survey"], strict=True))
    trust = {pair: _trust([by_id[one] for one in pair if one in by_id]) for pair in set(ids)}
    shifts = np.array([trust[pair][0] for pair in ids])
    tolerance_m = np.maximum(shifts, max(thresholds.position_tolerance_m, register_offset_m))

    outlines = findings.geometry.to_numpy()
    none = np.zeros(len(outlines), bool)
    zone = asset = Breach(none, none, [])
    if (zones := near.get(LayerKind.ZONES)) is not None:
        forbidden = forbidden_ground(zones, layers[LayerKind.ZONES].elsewhere_forbidden, ground)
        zone = zone_breach(outlines, tolerance_m, forbidden, zones)
    if LayerKind.ASSETS in near:
        asset = asset_breach(outlines, tolerance_m, near[LayerKind.ASSETS])

    # Of two breaches, the certain one is the reason.
    in_zone = zone.touches & (zone.certain | ~asset.certain)
    certain = (zone.certain | asset.certain).tolist()
    rulings = [
        rule_on(
            Facts(
                Kind(kind),
                zoned=zones is not None,
                zone=zone.names[i] if in_zone[i] else None,
                asset=asset.names[i] if asset.touches[i] else None,
                certain=certain[i],
                tolerance_m=tolerance_m[i],
                registered=registered,
                aligned=trust[pair][1],
                dated=trust[pair][2],
            )
        )
        for i, (kind, registered, pair) in enumerate(
            zip(findings["kind"].tolist(), findings["registered"].tolist(), ids, strict=True)
        )
    ]
    return findings.assign(
        verdict=[ruling.verdict.value for ruling in rulings],
        rule=[ruling.rule for ruling in rulings],
        reason=[ruling.reason for ruling in rulings],
    )


def _trust(compared: Sequence[MappedSurvey]) -> tuple[float, bool, bool]:
    """The larger shift of the surveys, whether they are aligned, and whether they are dated."""
    states = [survey.alignment.state for survey in compared]
    return (
        max(survey.alignment.shift_m for survey in compared),
        "failed" not in states and "aligned" in states,
        all(survey.date for survey in compared),
    )
