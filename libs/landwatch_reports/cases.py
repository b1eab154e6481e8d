"""Findings as the report lists them: plain values, and pictures for the most urgent."""

from collections.abc import Sequence
from typing import Any

from geopandas import GeoDataFrame

from landwatch_analysis.survey import MappedSurvey
from landwatch_geo.cores import map_on_cores
from landwatch_reports.evidence import evidence_pictures
from landwatch_reports.map_view import data_url

Case = dict[str, Any]


def cases_of(findings: GeoDataFrame) -> list[Case]:
    """Each finding's columns, with None for what is absent, its `number` and its position."""
    points = findings.representative_point().to_crs(4326)
    table = findings.assign(number=range(1, len(findings) + 1), lat=points.y, lon=points.x)
    table = table.to_wkb().astype(object).assign(geometry=list(findings.geometry))
    cases: list[Case] = table.where(table.notna(), None).to_dict("records")
    return cases


def add_pictures(cases: Sequence[Case], surveys: Sequence[MappedSurvey]) -> None:
    """Sets `pictures`: the survey before, if any, and the one after, each with its picture."""
    by_id = {survey.id: survey for survey in surveys}
    grid = surveys[-1].grid

    def picture(case: Case) -> None:
        before = by_id.get(case["before_survey"])
        after = by_id.get(case["after_survey"], surveys[-1])
        jpegs = evidence_pictures(
            case["geometry"], before.image if before else None, after.image, grid
        )
        pairs = zip((before, after), jpegs, strict=True)
        case["pictures"] = [(survey, data_url(jpeg)) for survey, jpeg in pairs if jpeg]

    # Block by block, so that blocks kept in a bucket are fetched about once.
    in_order = sorted(cases, key=lambda c: grid.blocks_in(grid.window_around(c["geometry"]))[:1])
    list(map_on_cores(picture, in_order))
