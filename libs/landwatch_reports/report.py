"""The report: one self-contained page with no scripts, of bounded size."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jinja2
import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.results import SiteResults
from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import LayerKind, Verdict
from landwatch_geo.cores import map_on_cores
from landwatch_reports import overview, words
from landwatch_reports.cases import add_pictures, cases_of
from landwatch_reports.map_view import MapView
from landwatch_reports.palette import CLASS_COLOURS, VERDICT_COLOURS


@dataclass(frozen=True)
class Limits:
    """How many are shown, most urgent first. The page says what it leaves out."""

    pinned: int = 40
    """With more findings than this, numbered pins would hide the map."""
    pictured: int = 100
    listed: int = 1000
    mapped: int = 3000
    patches: int = 2500
    footprints: int = 1000
    """They are drawn on the map of a first survey, unless so many would only hide it."""


LIMITS = Limits()


def render_report(results: SiteResults, summary: Mapping[str, Any]) -> str:
    latest, findings = results.surveys[-1], results.findings
    earlier = _earlier(results)
    view = MapView.around(mapped_ground(results), latest.grid)
    cases = cases_of(findings.head(LIMITS.listed))
    add_pictures(cases[: LIMITS.pictured], results.surveys)
    pictured = [latest, earlier] if earlier else [latest]
    imagery = list(map_on_cores(lambda survey: overview.imagery(view, survey), pictured))
    footprints = latest.footprints.geometry
    outlined = not earlier and len(footprints) <= LIMITS.footprints

    return _template().render(
        summary=summary,
        surveys=results.surveys,
        latest=latest,
        earlier=earlier,
        layers=results.layers,
        limits=LIMITS,
        cases=cases,
        kinds=kind_totals(results),
        view=view,
        imagery=imagery,
        land_cover=overview.land_cover(view, latest),
        ground=overview.layer_paths(view, results.layers),
        footprints="".join(view.paths(footprints)) if outlined else "",
        marks=overview.marks(view, findings.head(LIMITS.mapped)),
        squares=overview.squares(view, summary["patch_ssim"], LIMITS.patches),
    )


def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("landwatch_reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": words.number, "area": words.area, "percent": words.percent}
    classes = {each.name.lower(): colour for each, colour in CLASS_COLOURS.items()}
    pages.globals |= {"words": words, "classes": classes, "verdicts": VERDICT_COLOURS}
    return pages.get_template("report.html")


def _earlier(results: SiteResults) -> MappedSurvey | None:
    """The last survey before the latest that saw any of its ground."""
    *before, latest = results.surveys
    return next((each for each in before[::-1] if each.coverage.intersects(latest.coverage)), None)


def mapped_ground(results: SiteResults) -> BaseGeometry:
    """What the maps must hold: the last survey with ground in the boundary, and every finding."""
    ground = next(each.coverage for each in results.surveys[::-1] if not each.coverage.is_empty)
    if LayerKind.BOUNDARY in results.layers:
        ground = ground.envelope.buffer(10)
    if len(results.findings):
        ground = ground.envelope.union(shapely.box(*results.findings.total_bounds))
    return ground


def kind_totals(results: SiteResults) -> list[tuple[str, list[int], float]]:
    """Each kind that was found, with its count for each verdict and its area."""
    rows = []
    for kind in words.KINDS:
        if len(found := results.findings[results.findings["kind"] == kind]):
            counts = [int((found["verdict"] == verdict).sum()) for verdict in Verdict]
            rows.append((str(kind), counts, float(found["area_m2"].sum())))
    return rows
