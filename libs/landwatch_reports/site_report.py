"""The site report: the figures, the map and the most urgent findings, as a PDF of bounded size."""

from collections.abc import Mapping
from typing import Any

import shapely

from landwatch_analysis.results import SiteResults
from landwatch_contracts.enums import Kind, Verdict
from landwatch_reports import figures, overview, words
from landwatch_reports.cases import Case, cases_of
from landwatch_reports.map_view import MapView
from landwatch_reports.palette import CLASS_COLOURS, VERDICT_COLOURS
from landwatch_reports.pdf import typeset
from landwatch_reports.pdf_words import made_by, soundness
from landwatch_reports.report import LIMITS, kind_totals, mapped_ground
from landwatch_reports.summary import summarise

PICTURED = 24
LISTED = 300
PICTURE_PX = 320


def render_site_report(results: SiteResults, author: str = "") -> bytes:
    """Clip the results to their boundary first."""
    maps, summary = figures.Figures(), summarise(results)
    cases = cases_of(results.findings.head(LISTED))
    statuses = results.findings.get("status")
    values = {
        "title": "Site report",
        "site": results.name,
        "made": made_by(author),
        "date": str(results.surveys[-1].date or "no date"),
        "headline": _headline(results, summary),
        **_map(maps, results),
        "kinds": [
            (words.KINDS[Kind(kind)], *map(words.number, counts), words.area(area_m2))
            for kind, counts, area_m2 in kind_totals(results)
        ],
        "statuses": [] if statuses is None else list(statuses.value_counts().astype(str).items()),
        "pictured": [_pictured(maps, results, case) for case in cases[:PICTURED]],
        "listed": [_listed(case) for case in cases[PICTURED:]],
        "left_out": len(results.findings) - len(cases),
        **_land_cover(summary),
        "register": _register(summary["register"]),
        "surveys": [
            (
                str(survey.date or "No date"),
                survey.name,
                words.area(survey.coverage.area),
                soundness(survey),
            )
            for survey in results.surveys[::-1]
        ],
        "model": results.model,
        "layers": [(kind, layer.name, layer.version) for kind, layer in results.layers.items()],
    }
    return typeset("site_report.typ", values, maps.files)


def _headline(results: SiteResults, summary: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A zero is shown only for what was looked for."""
    counts, compared = summary["findings"]["by_verdict"], bool(summary["transitions_m2"])
    return [
        *((words.number(n), verdict) for verdict, n in counts.items() if n or compared),
        (words.number(summary["buildings"]["total"]), "buildings"),
        (words.area(results.surveys[-1].coverage.area), "surveyed"),
    ]


def _map(maps: figures.Figures, results: SiteResults) -> dict[str, Any]:
    latest = results.surveys[-1]
    view = MapView.around(mapped_ground(results), latest.grid)
    svg, legend = figures.ground(view, results.layers)
    marks = overview.marks(view, results.findings.head(LIMITS.mapped))
    for mark in marks[::-1]:
        svg += figures.area(mark.path, VERDICT_COLOURS[Verdict(mark.verdict)], 0.38, 3)
    found = [v for v in Verdict if any(mark.verdict == v for mark in marks)]
    caption = f"Survey of {latest.date or 'no date'}"
    if len(marks) < len(results.findings):
        caption += f", with the {words.number(len(marks))} most urgent findings"
    return {
        "map": maps.add(view, figures.imagery(view, latest), svg, caption),
        "aspect": view.width / view.height,
        "pins": [(m.number, m.verdict, m.left, m.top) for m in marks[:PICTURED][::-1]],
        "legend": [(verdict.capitalize(), VERDICT_COLOURS[verdict]) for verdict in found] + legend,
    }


def _pictured(maps: figures.Figures, results: SiteResults, case: Case) -> dict[str, Any]:
    by_id = {survey.id: survey for survey in results.surveys}
    after = by_id.get(case["after_survey"], results.surveys[-1])
    shape: shapely.Geometry = case["geometry"]
    view = figures.close_view(shape, after.grid, PICTURE_PX)
    outline = figures.outline(view, shape)
    facts = {
        "Area": f"{words.number(case['area_m2'])} m²",
        "Lat, lon": f"{case['lat']:.6f}, {case['lon']:.6f}",
        "Parcel": case["parcel_id"],
        "Status": case.get("status"),
        "Finding": case["id"],
    }
    return {
        "heading": f"{case['number']}. {words.KINDS[case['kind']]}",
        "verdict": case["verdict"],
        "reason": case["reason"],
        "facts": [(name, value) for name, value in facts.items() if value],
        "pictures": [
            maps.add(view, figures.imagery(view, survey), outline, str(survey.date or "No date"))
            for survey in (by_id.get(case["before_survey"]), after)
            if survey
        ],
    }


def _listed(case: Case) -> tuple[str, ...]:
    kind, place = words.KINDS[case["kind"]], f"{case['lat']:.6f}, {case['lon']:.6f}"
    area = words.number(case["area_m2"])
    return str(case["number"]), case["verdict"], kind, area, place, case["parcel_id"] or "–"


def _land_cover(summary: Mapping[str, Any]) -> dict[str, Any]:
    areas, moves = summary["surveys"][-1]["class_areas_m2"], summary["transitions_m2"]
    colours = {each.name.lower(): colour for each, colour in CLASS_COLOURS.items()}
    total = sum(areas.values()) or 1
    return {
        "classes": [
            (name, colour, words.area(areas.get(name, 0)), areas.get(name, 0) / total)
            for name, colour in colours.items()
        ],
        "transitions": [
            (before, *(words.number(row.get(after, 0)) for after in colours))
            for before, row in moves.items()
        ],
    }


def _register(register: Mapping[str, Any] | None) -> list[tuple[str, str, str]]:
    return [
        (result.replace("_", " "), words.number(count), words.ENTRY_RESULTS[result])
        for result, count in (register["entries"] if register else {}).items()
    ]
