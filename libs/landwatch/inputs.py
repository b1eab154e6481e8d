"""Checks, before any work is done, that the files of a run belong together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import shapely

from landwatch_analysis.site_layers import check_near
from landwatch_contracts.errors import InputError
from landwatch_geo.gather import SurveyFiles
from landwatch_geo.grid import WIDEST_SITE_DEGREES
from landwatch_geo.imagery import ImageryOptions, Orthophoto
from landwatch_geo.layer import Layer


@dataclass(frozen=True)
class SurveyInput:
    files: SurveyFiles
    orthophoto: Orthophoto
    options: ImageryOptions


def check_together(surveys: Sequence[SurveyInput], layers: Iterable[Layer]) -> None:
    outlines = [survey.orthophoto.outline for survey in surveys]
    for i in reversed(range(len(surveys) if len(surveys) > 1 else 0)):
        shared = shapely.area(shapely.intersection(outlines[i], outlines[:i] + outlines[i + 1 :]))
        far = outlines[i].distance(outlines[0]) > WIDEST_SITE_DEGREES
        if far or not shared.any():
            one, other = surveys[i], surveys[0 if i else 1]
            raise InputError(
                f"{one.files.name} ({_place(one)}) has no ground in common with {other.files.name} "
                f"({_place(other)}), so they cannot be compared. Check their georeference, or run "
                "each place by itself. Tiles of one survey need one date in their names."
            )
    for layer in layers:
        check_near(layer, shapely.union_all(outlines))


def _place(survey: SurveyInput) -> str:
    longitude, latitude = survey.orthophoto.centre
    return f"latitude {latitude:.4f}, longitude {longitude:.4f}"
