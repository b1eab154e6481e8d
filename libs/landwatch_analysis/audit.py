"""The ledger-audit stage: a site's findings and their verdicts.

They are a pure function of all the site's surveys, changes and layers. So the order in which those
arrived does not matter, and a new layer needs no model to run.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.boundary import clip_to_boundary
from landwatch_analysis.changes import change_frame, changes_in
from landwatch_analysis.findings import COLUMNS
from landwatch_analysis.history import follow_changes
from landwatch_analysis.identity import URGENCY, first_ids
from landwatch_analysis.judge import judge_findings
from landwatch_analysis.register_audit import audit_register
from landwatch_analysis.register_link import link_register
from landwatch_analysis.results import RegisterAudit
from landwatch_analysis.shapes import Overlaps
from landwatch_analysis.site_layers import check_near, in_wgs84, on_grid
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.layer import Layer
from landwatch_geo.patches import patch_names


@dataclass(frozen=True)
class Audit:
    findings: GeoDataFrame
    """With `findings.COLUMNS`, most urgent first."""
    register: RegisterAudit | None
    notes: list[str]
    """Why a layer was left out."""


def audit_site(
    site: str,
    surveys: Sequence[MappedSurvey],
    changes: Sequence[GeoDataFrame],
    layers: Mapping[LayerKind, Layer],
    thresholds: Thresholds,
) -> Audit:
    """`surveys` come oldest first, at least one, and `changes` holds the comparison of each."""
    grid = surveys[0].grid
    ground = shapely.union_all([survey.coverage for survey in surveys])
    layers, notes = _usable(layers, in_wgs84(ground, grid))
    near = {kind: on_grid(layer, ground, grid) for kind, layer in layers.items()}

    known = follow_changes(surveys, [changes_in(frame) for frame in changes], thresholds)
    register, offset_m = None, 0.0
    if LayerKind.REGISTER in near:
        audited = audit_register(near[LayerKind.REGISTER], surveys, thresholds)
        findings = link_register(
            change_frame([*known, *audited.changes], grid), audited, thresholds
        )
        register = audited.audit
        offset_m = math.hypot(register.offset_east_m, register.offset_north_m)
    else:
        findings = change_frame(known, grid).assign(register_id=None, registered=None)
    if LayerKind.BOUNDARY in near:
        findings = clip_to_boundary(findings, near[LayerKind.BOUNDARY])

    findings = judge_findings(findings, surveys, layers, near, ground, offset_m, thresholds)
    findings = _described(findings, surveys, near.get(LayerKind.PARCELS), thresholds)
    findings["id"] = first_ids(site, findings)
    findings["layer_versions"] = ", ".join(f"{k}={layers[k].version}" for k in sorted(layers))
    urgency = findings["verdict"].map(URGENCY).to_numpy(int)
    order = np.lexsort((findings["id"].to_numpy(str), -findings["area_m2"].to_numpy(), urgency))
    return Audit(findings.iloc[order][list(COLUMNS)].reset_index(drop=True), register, notes)


def _usable(
    layers: Mapping[LayerKind, Layer], ground_wgs84: shapely.Geometry
) -> tuple[dict[LayerKind, Layer], list[str]]:
    """Leaves out layers of another place, which would make everything illegal or unregistered."""
    usable, notes = {}, []
    for kind, layer in layers.items():
        try:
            check_near(layer, ground_wgs84)
            usable[kind] = layer
        except InputError as error:
            notes.append(str(error))
    return usable, notes


def _described(
    findings: GeoDataFrame,
    surveys: Sequence[MappedSurvey],
    parcels: GeoDataFrame | None,
    thresholds: Thresholds,
) -> GeoDataFrame:
    outlines = findings.geometry.to_numpy()
    dates = {survey.id: survey.date and survey.date.isoformat() for survey in surveys}
    parcel_ids = None
    if parcels is not None:
        parcel = Overlaps.of(outlines, parcels.geometry.to_numpy()).largest(len(outlines))
        parcel_ids = np.array([*parcels["id"], None], object)[parcel]
    return findings.assign(
        area_m2=shapely.area(outlines).round(1),
        patch=patch_names(*shapely.get_coordinates(shapely.point_on_surface(outlines)).T),
        parcel_id=parcel_ids,
        before_date=[dates.get(survey) for survey in findings["before_survey"]],
        after_date=[dates[survey] for survey in findings["after_survey"]],
        added_floors=(findings["added_height_m"] / thresholds.floor_height_m).round().clip(lower=1),
    )
