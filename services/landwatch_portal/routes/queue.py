"""The review queue."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import func, select, tuple_
from sqlmodel import col

from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.views import QueueItem, QueuePage
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.results import MOST_URGENT_FIRST
from landwatch_portal.standing import LATEST, STATUS, fitting, standing

router = APIRouter(prefix="/api/sites/{site}", tags=["findings"])

WAITING = [Status.OPEN, Status.ASSIGNED]
SEARCHED = "patch", "parcel_id", "register_id"


@router.get("/queue")
def get_queue(
    _: Inspector,
    site: SiteName,
    work: Committed,
    status: Annotated[list[Status], Query()] = WAITING,
    verdict: Annotated[list[Verdict] | None, Query()] = None,
    kind: Annotated[list[Kind] | None, Query()] = None,
    assignee: str | None = None,
    search: Annotated[str, Query(description="Part of an id, patch, parcel or entry.")] = "",
    after: Annotated[str | None, Query(pattern=r"^[0-9]{1,9}:")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> QueuePage:
    """Most urgent first. Deciding on one page makes the next skip nothing."""
    properties, (rank, own_id) = col(Finding.properties), MOST_URGENT_FIRST
    wanted = fitting(status, verdict, kind)
    if assignee:
        wanted.append(LATEST.c.assignee == assignee)
    if search := search.strip():
        text = func.concat_ws("\n", own_id, *(properties[name].as_string() for name in SEARCHED))
        wanted.append(func.strpos(func.lower(text), func.lower(search)) > 0)
    if after:
        last_rank, _colon, last_id = after.partition(":")
        wanted.append(tuple_(rank, own_id) > (int(last_rank), last_id))
    # One pass finds the page and counts, and only the page's own rows are then read in full.
    found = standing(site, own_id, STATUS, LATEST.c.assignee, func.count().over().label("left"))
    page = found.where(*wanted).order_by(rank, own_id).limit(limit).subquery()
    details = (properties[name].as_string().label(name) for name in ("patch", "after_date"))
    columns = rank, col(Finding.kind), col(Finding.verdict), col(Finding.area_m2), *details
    whole = select(page, *columns).join_from(page, Finding, own_id == page.c.id)
    rows = work.session.execute(whole.order_by(rank, own_id)).all()
    left = rows[0].left if rows else 0
    return QueuePage(
        items=[QueueItem(**row._mapping) for row in rows],
        total=None if after else left,
        next=f"{rows[-1].rank}:{rows[-1].id}" if left > limit else None,
    )
