"""A site's map: what it has, its tiles, and what lies at a point."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from sqlmodel import col, func, select

from landwatch_contracts.ids import content_id
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.views import MapInfo, MapOverlay, MapStyle, MapSurvey, Place
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.preprocess import Cog
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import PICTURE, Committed
from landwatch_portal.legend import STYLES, Overlay
from landwatch_portal.map_state import MapState
from landwatch_reports.palette import CLASS_COLOURS

router = APIRouter(prefix="/api/sites/{site}", tags=["map"])

MOST_ZOOM = 24
Index = Annotated[int, Path(ge=0, lt=2**MOST_ZOOM)]
Hidden = Annotated[list[str] | None, Query(description="Styles to leave out.")]


@router.get("/map")
def get_map(_: Inspector, site: SiteName, work: Committed) -> MapInfo:
    state = MapState(work.session, site)
    sides = (getattr(func, f"ST_{s}")(Survey.outline) for s in ("XMin", "YMin", "XMax", "YMax"))
    outlines = select(Survey.id, *sides).where(Survey.site == site)
    bounds = {row[0]: row[1:] for row in work.session.execute(outlines)}
    prepared = col(Cog.preparation).in_([step.preparation for step in state.steps])
    cogs = set(work.session.exec(select(Cog.preparation).where(prepared)))
    surveys = [
        MapSurvey(
            id=step.survey,
            name=step.name,
            date=step.date,
            bounds=bounds[step.survey],
            version=content_id(step.comparison, step.preparation in cogs),
        )
        for step in state.steps
    ]
    if not surveys:
        return MapInfo(bounds=None, surveys=[], overlays=[])
    west, south, east, north = zip(*(survey.bounds for survey in surveys), strict=True)
    whole = min(west), min(south), max(east), max(north)
    return MapInfo(bounds=whole, surveys=surveys, overlays=_overlays(state))


@router.get("/tiles/{name}/{z}/{x}/{y}", **PICTURE)
def get_tile(
    _: Inspector,
    site: SiteName,
    name: Literal["imagery", "cover"] | Overlay,
    z: Annotated[int, Path(ge=0, le=MOST_ZOOM)],
    x: Index,
    y: Index,
    work: Committed,
    survey: str | None = None,
    scale: Annotated[int, Query(ge=1, le=2)] = 1,
    hide: Hidden = None,
    v: str | None = None,
) -> Response:
    """An XYZ tile in Web Mercator, by default of the latest survey."""
    from landwatch_portal.drawing.render import Tile, render

    if max(x, y) >> z:
        raise NotFoundError(f"Zoom {z} has no tile {x}, {y}.")
    state = MapState(work.session, site)
    data, media_type = render(work, state, name, Tile(z, x, y, scale), survey, hide or [])
    keep = {"Cache-Control": "private, max-age=86400"} if v else {}
    return Response(data, headers=keep, media_type=media_type)


@router.get("/map/place")
def get_place(
    _: Inspector,
    site: SiteName,
    lon: Annotated[float, Query(ge=-180, le=180)],
    lat: Annotated[float, Query(ge=-85.06, le=85.06)],
    work: Committed,
    zoom: Annotated[float, Query(ge=0, le=MOST_ZOOM)] = 19,
    overlay: Annotated[list[Overlay] | None, Query()] = None,
    survey: str | None = None,
    hide: Hidden = None,
) -> Place:
    """What is drawn within a finger's width of a point, at that zoom."""
    from landwatch_portal.drawing.pointing import describe_place

    state = MapState(work.session, site)
    return describe_place(work, state, (lon, lat), zoom, overlay or [], survey, hide or [])


def _overlays(state: MapState) -> list[MapOverlay]:
    versions = {kind: content_id(number, state.audit) for kind, number in state.layers().items()}
    versions[Overlay.FINDINGS] = content_id(state.judgement, state.reviews())
    by_survey = {Overlay.FOOTPRINTS} | ({Overlay.PATCHES} if len(state.steps) > 1 else set())
    overlays = [
        MapOverlay(
            name=overlay,
            by_survey=overlay in by_survey,
            version=versions.get(overlay, ""),
            styles=[MapStyle(name=n, label=s.label, colour=s.colour) for n, s in styles.items()],
        )
        for overlay, styles in STYLES.items()
        if overlay in versions or overlay in by_survey
    ]
    classes = [
        MapStyle(name=cover.name.lower(), label=cover.name.capitalize(), colour=colour)
        for cover, colour in CLASS_COLOURS.items()
    ]
    return [*overlays, MapOverlay(name="cover", by_survey=True, version="", styles=classes)]
