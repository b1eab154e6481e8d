"""The site as it stands: each place as its latest survey saw it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.shapes import Shapes, meets
from landwatch_analysis.survey import MappedSurvey

EDGE_M = 3.0
"""An earlier survey that reaches no further than this beyond later ones adds nothing."""


def latest_survey(places: Shapes, surveys: Sequence[MappedSurvey]) -> NDArray[np.intp]:
    """The index of the last survey that saw all of each place, or else any of it, or else -1."""
    latest = np.full(len(places), -1)
    for predicate in ("contains", "intersects"):
        for index in reversed(range(len(surveys))):
            unseen = np.flatnonzero(latest < 0)
            latest[unseen[meets(surveys[index].coverage, places[unseen], predicate)]] = index
    return latest


def standing_footprints(surveys: Sequence[MappedSurvey]) -> GeoDataFrame:
    """The last survey's footprints, and earlier ones where it did not fly, with their `survey`."""
    frames = []
    later = shapely.Polygon()
    for survey in reversed(surveys):
        if not later.buffer(EDGE_M).contains(survey.coverage):
            outlines = survey.footprints.geometry.to_numpy()
            unseen = ~meets(later, shapely.point_on_surface(outlines))
            frames.append(survey.footprints[unseen].assign(survey=survey.id))
            later = later.union(survey.coverage)
    return pd.concat(frames, ignore_index=True)
