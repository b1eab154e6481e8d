"""Findings, people's reviews of them, and the audit of the register."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlmodel import col, select

from landwatch_contracts.enums import EntryResult, Kind, Status, Verdict
from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.messages import SiteChanged
from landwatch_contracts.resources import EntryInfo, NewReview, ReviewInfo
from landwatch_platform.errors import NotFoundError
from landwatch_platform.stored_findings import STATUS, findings_frame
from landwatch_platform.tables.ledger_audit import Finding, RegisterEntry
from landwatch_platform.tables.portal import Review
from landwatch_platform.work import Work
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed, Limit, Offset
from landwatch_portal.results import LISTED, MOST_URGENT_FIRST
from landwatch_portal.standing import fitting, standing
from landwatch_reports.geojson import feature_collection, geojson_text

router = APIRouter(prefix="/api/sites/{site}", tags=["findings"])


class GeoJsonResponse(Response):
    media_type = "application/geo+json"


@router.get("/findings", response_class=GeoJsonResponse)
def list_findings(
    _: Inspector,
    site: SiteName,
    work: Committed,
    status: Annotated[list[Status], Query()] = LISTED,
    verdict: Annotated[list[Verdict] | None, Query()] = None,
    kind: Annotated[list[Kind] | None, Query()] = None,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> GeoJsonResponse:
    """A FeatureCollection, most urgent first."""
    ids = standing(site, Finding.id).where(*fitting(status, verdict, kind))
    page = ids.order_by(*MOST_URGENT_FIRST).limit(limit).offset(offset)
    wanted = select(Finding, STATUS).where(col(Finding.id).in_(page))
    rows = work.session.exec(wanted.order_by(*MOST_URGENT_FIRST))
    return GeoJsonResponse(geojson_text(findings_frame(rows)))


@router.get("/findings/{finding}")
def get_finding(_: Inspector, site: SiteName, finding: str, work: Committed) -> dict[str, Any]:
    return dict(feature_collection(findings_frame([_find(work, site, finding)]))["features"][0])


@router.get("/findings/{finding}/reviews")
def list_reviews(_: Inspector, site: SiteName, finding: str, work: Committed) -> list[ReviewInfo]:
    """Oldest first."""
    _find(work, site, finding)
    history = select(Review).where(Review.finding == finding).order_by(col(Review.number))
    return [ReviewInfo(**row.model_dump()) for row in work.session.exec(history)]


@router.post("/findings/{finding}/reviews", status_code=201)
def post_review(
    caller: Inspector, site: SiteName, finding: str, review: NewReview, work: Committed
) -> ReviewInfo:
    _, status = _find(work, site, finding)
    if review.status is Status.ASSIGNED and not review.assignee:
        raise InputError("Say to whom it is assigned, in `assignee`.")
    work.session.add(row := Review(finding=finding, author=caller.name, **review.model_dump()))
    if status in (Status.DISMISSED, Status.RESOLVED) and review.status != status:
        work.publish(SiteChanged(site=site))  # It was not judged again while it was closed.
    return ReviewInfo(**row.model_dump())


@router.get("/register")
def list_entries(
    _: Inspector,
    site: SiteName,
    work: Committed,
    result: Annotated[list[EntryResult] | None, Query()] = None,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> list[EntryInfo]:
    """What the audit says of each entry near the surveys, and which survey saw it."""
    wanted = select(RegisterEntry).where(
        RegisterEntry.site == site, col(RegisterEntry.result).in_(result or list(EntryResult))
    )
    page = wanted.order_by(col(RegisterEntry.register_id)).limit(limit).offset(offset)
    return [EntryInfo(**row.model_dump(exclude={"geometry"})) for row in work.session.exec(page)]


def _find(work: Work, site: str, finding: str) -> tuple[Finding, str]:
    wanted = select(Finding, STATUS).where(Finding.site == site, Finding.id == finding)
    if (found := work.session.exec(wanted).first()) is None:
        raise NotFoundError(f"{site} has no finding {finding}.")
    return found
