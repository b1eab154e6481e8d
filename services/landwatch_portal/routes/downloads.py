"""Files for people to keep: a finding's case file, a site's report, and exports."""

from pathlib import Path
from typing import Annotated, Any

import shapely
from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from geopandas import GeoDataFrame
from sqlmodel import col, func

from landwatch_analysis.findings import COLUMNS
from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_contracts.export_format import ExportFormat
from landwatch_contracts.manifest import SiteName
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.work import Work
from landwatch_portal.access import Caller, Inspector
from landwatch_portal.dependencies import Committed, Scratch
from landwatch_portal.gis.buildings import buildings_of, latest_flights
from landwatch_portal.gis.catalogue import Flight
from landwatch_portal.results import LISTED, MOST_URGENT_FIRST, load_results
from landwatch_portal.routes.cases import get_case
from landwatch_portal.standing import STATUS, standing
from landwatch_reports.exports import write_export

router = APIRouter(prefix="/api/sites/{site}", tags=["exports"])
PDF = "application/pdf"
PDF_ROUTE: dict[str, Any] = {
    "response_class": FileResponse,
    "responses": {200: {"content": {PDF: {}}}},
}


@router.get("/findings/{finding}/case-file.pdf", **PDF_ROUTE)
def case_file(
    caller: Inspector, site: SiteName, finding: str, work: Committed, scratch: Scratch
) -> FileResponse:
    import rasterio

    from landwatch_portal.case_loading import load_case_file
    from landwatch_portal.drawing.rasters import GDAL_SETTINGS
    from landwatch_reports.case_file import render_case_file

    case = load_case_file(work, get_case(caller, site, finding, work), caller.name)
    with rasterio.Env(**GDAL_SETTINGS):
        (scratch / "case.pdf").write_bytes(render_case_file(case))
    return FileResponse(scratch / "case.pdf", media_type=PDF, filename=f"case-{finding}.pdf")


@router.get("/report.pdf", **PDF_ROUTE)
def site_report(
    caller: Inspector, site: SiteName, work: Committed, scratch: Scratch
) -> FileResponse:
    from landwatch_reports.boundary import clip_results
    from landwatch_reports.site_report import render_site_report

    report = render_site_report(clip_results(load_results(work, site)), caller.name)
    (scratch / "report.pdf").write_bytes(report)
    return FileResponse(scratch / "report.pdf", media_type=PDF, filename=f"{site}-report.pdf")


@router.get("/downloads/findings.{suffix}", response_class=FileResponse)
def export_findings(
    caller: Inspector,
    site: SiteName,
    suffix: ExportFormat,
    work: Committed,
    scratch: Scratch,
    status: Annotated[list[Status], Query()] = LISTED,
    verdict: Annotated[list[Verdict] | None, Query()] = None,
    kind: Annotated[list[Kind] | None, Query()] = None,
) -> FileResponse:
    """Most urgent first."""
    _latest(work, caller, site)
    wanted = standing(site, Finding.properties, STATUS, func.ST_AsBinary(Finding.geometry)).where(
        STATUS.in_(status),
        col(Finding.verdict).in_(verdict or list(Verdict)),
        col(Finding.kind).in_(kind or list(Kind)),
    )
    rows = work.session.execute(wanted.order_by(*MOST_URGENT_FIRST)).all()
    frame = GeoDataFrame(
        [fields | {"site": site, "status": state} for fields, state, _ in rows],
        columns=[*COLUMNS[:-1], "site", "status"],
        geometry=shapely.from_wkb([wkb for *_, wkb in rows]),
        crs=4326,
    )
    return _export(frame, site, scratch / f"findings.{suffix}", suffix)


@router.get("/downloads/buildings.{suffix}", response_class=FileResponse)
def export_buildings(
    caller: Inspector, site: SiteName, suffix: ExportFormat, work: Committed, scratch: Scratch
) -> FileResponse:
    """The footprints of the latest survey."""
    frame = buildings_of(work, _latest(work, caller, site))
    return _export(frame, site, scratch / f"buildings.{suffix}", suffix)


def _latest(work: Work, caller: Caller, site: str) -> Flight:
    if not (flown := latest_flights(work, caller, site)):
        raise NotFoundError(f"{site} has no finished survey. See `landwatch survey list`.")
    return flown[0]


def _export(frame: GeoDataFrame, site: str, path: Path, suffix: ExportFormat) -> FileResponse:
    write_export(frame, suffix, path)
    return FileResponse(path, media_type=suffix.media_type, filename=f"{site}-{path.name}")
