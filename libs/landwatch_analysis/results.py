"""All that is known of a site: what reports and exports are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from geopandas import GeoDataFrame
from pydantic import BaseModel

from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import LayerKind
from landwatch_geo.layer import Layer


class GroundSummary(BaseModel, frozen=True):
    """One survey's ground in figures. Classes go by their lower-case names."""

    class_areas_m2: dict[str, float]
    transitions_m2: dict[str, dict[str, float]]
    """From the class before to the class now. Empty if no earlier survey saw this ground."""
    patch_ssim: dict[str, float]
    """Each patch's likeness to the earlier survey, from 1 (the same) down to about 0."""


@dataclass(frozen=True)
class RegisterAudit:
    entries: GeoDataFrame
    """The entries near the surveys, where the register has them, in the grid's CRS.

    `register_id`, `result` (an `EntryResult`), `iou`, and the `survey` and `date` that saw it.
    """
    corrected: GeoDataFrame
    """A proposal for the register, in the grid's CRS.

    `register_id` (null for a new building) and `action`: `kept`, `redrawn` or `added`.
    """
    offset_east_m: float
    offset_north_m: float
    """How far east and north of the roofs the register lies as a whole."""


@dataclass(frozen=True)
class SiteResults:
    name: str
    model: str
    """The name and id of the model that mapped the surveys."""
    surveys: Sequence[MappedSurvey]
    """Oldest first."""
    summaries: Mapping[str, GroundSummary]
    """By survey id."""
    findings: GeoDataFrame
    """With the columns of `landwatch_analysis.findings`, in the grid's CRS, most urgent first."""
    register: RegisterAudit | None
    layers: Mapping[LayerKind, Layer]
    stage_seconds: Mapping[str, float]
