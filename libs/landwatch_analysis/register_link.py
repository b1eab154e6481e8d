"""Ties findings to their entries in the register, and tells each thing once."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.register_audit import Audited
from landwatch_analysis.shapes import Overlaps, covered_share, subtract, wide_parts
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import CONSTRUCTION, Kind

REGISTERED_SHARE = 0.4
"""Construction with this much under entries is in the register."""
TOUCHING_M = 1.0

ON_ITS_ENTRY = (Kind.DEMOLISHED_BUILDING, Kind.MISSING_BUILDING, Kind.MISMATCHED_FOOTPRINT)


def link_register(findings: GeoDataFrame, audited: Audited, thresholds: Thresholds) -> GeoDataFrame:
    """Adds `registered` and `register_id`. An extension gets the entry of the building it is on."""
    findings = _told_once(findings, thresholds)
    outlines, kind = findings.geometry.to_numpy(), findings["kind"].to_numpy(str)
    entries = audited.entries
    is_point = shapely.area(entries) == 0
    registered = covered_share(outlines, entries[~is_point]) >= REGISTERED_SHARE
    marked, _ = shapely.STRtree(entries[is_point]).query(outlines, "dwithin", TOUCHING_M)
    registered[marked] = True

    extends = kind == Kind.EXTENDED_BUILDING
    reach = outlines.copy()
    widened = extends | np.isin(np.arange(len(reach)), marked)
    reach[widened] = shapely.buffer(outlines[widened], 2 * TOUCHING_M, join_style="mitre")
    entry = Overlaps.of(reach, entries).largest(len(reach))
    of_a_building = np.isin(kind, (*CONSTRUCTION, *ON_ITS_ENTRY))
    entry[~(of_a_building & (registered | extends))] = -1
    return findings.assign(
        register_id=np.array([*audited.audit.entries["register_id"], None], object)[entry],
        registered=np.where(
            of_a_building | (kind == Kind.UNREGISTERED_BUILDING),
            (registered & of_a_building).astype(object),
            np.array(None),
        ),
    )


def _told_once(findings: GeoDataFrame, thresholds: Thresholds) -> GeoDataFrame:
    """A new building is not also an unregistered one, nor a demolished one also missing."""
    outlines, kind = findings.geometry.to_numpy().copy(), findings["kind"].to_numpy(str)
    keep = np.ones(len(outlines), bool)
    absent = np.isin(kind, (Kind.MISSING_BUILDING, Kind.MISMATCHED_FOOTPRINT))
    razed = outlines[kind == Kind.DEMOLISHED_BUILDING]
    hit, _ = shapely.STRtree(shapely.point_on_surface(razed)).query(outlines, "intersects")
    within, _ = shapely.STRtree(razed).query(outlines, "within")
    keep[np.intersect1d(np.r_[hit, within], np.flatnonzero(absent))] = False

    built = outlines[np.isin(kind, (Kind.NEW_BUILDING, Kind.EXTENDED_BUILDING))]
    unregistered = np.flatnonzero(kind == Kind.UNREGISTERED_BUILDING)
    told = unregistered[covered_share(outlines[unregistered], built) > 0]
    rest, source = wide_parts(
        subtract(outlines[told], built), thresholds.least_width_m, thresholds.least_unregistered_m2
    )
    keep[told] = False
    rows = np.r_[np.flatnonzero(keep), told[source]]
    shapes = np.r_[outlines[keep], rest]
    return findings.iloc[rows].set_geometry(shapes, crs=findings.crs).reset_index(drop=True)
