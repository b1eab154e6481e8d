"""The case file: all the evidence for one finding, as a PDF to attach to a notice."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from geopandas import GeoSeries
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.site_layers import on_grid
from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import Kind, LayerKind
from landwatch_contracts.manifest import SourceFile
from landwatch_geo.layer import Layer
from landwatch_reports import figures, words
from landwatch_reports.evidence import VIEW_PER_FINDING
from landwatch_reports.pdf import typeset
from landwatch_reports.pdf_words import made_by, moment, soundness
from landwatch_reports.sharp_picture import sharpen

PICTURE_PX = 720
CONTEXT_TIMES = 5
"""How much wider the map of the surroundings is than the pictures, unless the survey is smaller."""
MOST_CORNERS = 16
PARCEL_COLOUR = "#ffffff"


class Source(NamedTuple):
    """A survey that shows the finding."""

    survey: MappedSurvey
    files: Sequence[SourceFile]
    cog: str | None = None
    """A path or URL of its sharper imagery."""


class Entry(NamedTuple):
    """What a person did or noted."""

    at: datetime.datetime
    author: str
    deed: str
    text: str = ""
    photos: Sequence[tuple[str, bytes | None]] = ()
    """Each original's SHA-256, and a JPEG of it if it can be shown."""


@dataclass(frozen=True)
class CaseFile:
    site: str
    finding: Mapping[str, Any]
    """The columns of `landwatch_analysis.findings` and `status`, with None for what is absent."""
    geometry: BaseGeometry
    """In the grid's CRS."""
    before: Source | None
    after: Source
    model: str
    """Its name and then its id."""
    layers: Mapping[LayerKind, Layer]
    """The versions that it was judged by."""
    history: Sequence[Entry] = ()
    author: str = ""
    """Who asked for the file."""


def render_case_file(case: CaseFile) -> bytes:
    maps, finding = figures.Figures(), case.finding
    sources = {"Before": case.before, "After": case.after} if case.before else {"Seen": case.after}
    photos = [(entry, *photo) for entry in case.history for photo in entry.photos]
    values = {
        "title": f"Case file {finding['id']}",
        "site": case.site,
        "made": made_by(case.author),
        "kind": words.KINDS[Kind(finding["kind"])],
        "verdict": finding["verdict"],
        "status": finding["status"],
        "reason": finding["reason"],
        "pictures": [_picture(maps, case, when, source) for when, source in sources.items()],
        "facts": _facts(case),
        **_surroundings(maps, case),
        **_corners(case),
        "sources": [_source(when, source) for when, source in sources.items()],
        "model": case.model,
        "layers": [(kind, layer.name, layer.version) for kind, layer in case.layers.items()],
        "history": [(moment(e.at), e.author, e.deed, e.text) for e in case.history],
        "photos": [(sha, bool(jpeg), moment(e.at), e.author) for e, sha, jpeg in photos],
    }
    files = maps.files | {f"{sha}.jpg": jpeg for _, sha, jpeg in photos if jpeg}
    return typeset("case_file.typ", values, files)


def _picture(maps: figures.Figures, case: CaseFile, when: str, source: Source) -> dict[str, Any]:
    view = figures.close_view(case.geometry, source.survey.grid, PICTURE_PX)
    rgb = figures.imagery(view, source.survey)
    if source.cog and view.pixel_m < view.grid.resolution_m:
        rgb = sharpen(rgb, view, source.cog)
    caption = f"{when}: {source.survey.date or 'no date'}"
    return maps.add(view, rgb, figures.outline(view, case.geometry), caption)


def _facts(case: CaseFile) -> list[tuple[str, str]]:
    finding, crs = case.finding, case.after.survey.grid.crs
    point = case.geometry.representative_point()
    place = GeoSeries([point], crs=crs).to_crs(4326).iloc[0]
    height_m, confidence = finding["added_height_m"], finding["confidence"]
    registered = {True: "Registered", False: "Not registered"}.get(finding["registered"])
    facts = {
        "Finding": finding["id"],
        "Status": finding["status"].capitalize(),
        "Area": f"{words.number(finding['area_m2'], 1)} m²",
        "Added height": height_m and f"{height_m:.1f} m (floors: {finding['added_floors']:.0f})",
        "Rule": finding["rule"],
        "Latitude, longitude": f"{place.y:.6f}, {place.x:.6f}",
        crs: f"E {point.x:.1f}, N {point.y:.1f}",
        "Parcel": finding["parcel_id"] or "None known",
        "Register": finding["register_id"] or registered or "Not checked",
        "Patch": finding["patch"],
        "Confidence": confidence and words.percent(confidence),
    }
    return [(name, value) for name, value in facts.items() if value]


def _surroundings(maps: figures.Figures, case: CaseFile) -> dict[str, Any]:
    survey = case.after.survey
    view = figures.close_view(case.geometry, survey.grid, PICTURE_PX, CONTEXT_TIMES)
    seen = survey.coverage.envelope.union(case.geometry.envelope)
    whole = figures.close_view(seen, survey.grid, PICTURE_PX, 1 / VIEW_PER_FINDING)
    view = min(view, whole, key=lambda each: each.pixel_m)
    svg, legend = figures.ground(view, case.layers)
    if layer := case.layers.get(LayerKind.PARCELS):
        parcels = on_grid(layer, view.ground, view.grid)
        for parcel in parcels.geometry[parcels["id"] == case.finding["parcel_id"]]:
            svg += figures.outline(view, parcel, PARCEL_COLOUR)
            legend.append(("Parcel", PARCEL_COLOUR))
    svg += figures.outline(view, case.geometry)
    caption = f"Surroundings: {survey.date or 'no date'}"
    return {
        "surroundings": maps.add(view, figures.imagery(view, survey), svg, caption),
        "legend": [("Finding", figures.OUTLINE_COLOUR), *legend],
    }


def _corners(case: CaseFile) -> dict[str, Any]:
    """For a surveyor to stake out. Those of an intricate outline would fill pages."""
    shape = case.geometry
    is_exact = shapely.get_num_coordinates(shape) <= MOST_CORNERS + 1 and (
        shapely.get_num_geometries(shape) == 1
    )
    points = shapely.get_coordinates(shape if is_exact else shapely.oriented_envelope(shape))
    points = points[np.sort(np.unique(points, axis=0, return_index=True)[1])]
    places = GeoSeries(shapely.points(points), crs=case.after.survey.grid.crs).to_crs(4326)
    return {
        "corners_of": "the outline" if is_exact else "the rectangle around the outline",
        "corners": [
            (f"{place.y:.6f}", f"{place.x:.6f}", f"{x:.1f}", f"{y:.1f}")
            for place, (x, y) in zip(places, points, strict=True)
        ],
    }


def _source(when: str, source: Source) -> dict[str, Any]:
    survey = source.survey
    pixel = f"{100 * survey.quality.resolution_m:.1f} cm a pixel."
    return {
        "heading": f"{when}: {survey.date or 'no date'}",
        "text": f"{pixel} {soundness(survey)}",
        "files": [(file.name, file.sha256) for file in source.files],
    }
