"""Roof that lies under no entry of the register."""

from collections.abc import Sequence

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.changes import Change
from landwatch_analysis.look import look_at
from landwatch_analysis.shapes import Shapes, subtract, wide_parts
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import Kind


def find_unregistered(
    footprints: GeoDataFrame,
    entries: Shapes,
    surveys: Sequence[MappedSurvey],
    thresholds: Thresholds,
) -> list[Change]:
    """An entry that is a point stands for the whole of the roof that it is on or nearest to."""
    roofs = footprints.geometry.to_numpy()
    is_point = shapely.area(entries) == 0
    _, marked = shapely.STRtree(roofs).query_nearest(
        entries[is_point], max_distance=max(thresholds.position_tolerance_m, 1e-6)
    )
    unmarked = np.setdiff1d(np.arange(len(roofs)), marked)
    rest = subtract(roofs[unmarked], entries[~is_point])
    parts, source = wide_parts(rest, thresholds.least_width_m, thresholds.least_unregistered_m2)
    by_id = {survey.id: survey for survey in surveys}
    found = []
    for part, survey in zip(parts, footprints["survey"].to_numpy()[unmarked[source]], strict=True):
        look = look_at(part, by_id[survey])
        if look and look.building >= thresholds.unregistered_probability:
            confidence = round(look.building, 3)
            found.append(Change(Kind.UNREGISTERED_BUILDING, part, confidence, None, survey))
    return found
