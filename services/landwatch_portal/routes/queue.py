"""The review queue."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import func, or_, tuple_
from sqlmodel import col

from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.views import QueueItem, QueuePage
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.standing import LATEST, STATUS, standing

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
    properties = col(Finding.properties)
    fits = [STATUS.in_(status)]
    fits += [col(Finding.verdict).in_(verdict)] if verdict else []
    fits += [col(Finding.kind).in_(kind)] if kind else []
    wanted = [*fits, *([LATEST.c.assignee == assignee] if assignee else [])]
    if search := search.strip().lower():
        texts = col(Finding.id), *(properties[name].as_string() for name in SEARCHED)
        wanted.append(or_(*(func.strpos(func.lower(text), search) > 0 for text in texts)))
    columns = Finding.id, Finding.rank, Finding.kind, Finding.verdict, Finding.area_m2
    details = (properties[name].as_string().label(name) for name in ("patch", "after_date"))
    page = standing(site, *columns, *details, STATUS, LATEST.c.assignee).where(*wanted)
    order = col(Finding.rank), col(Finding.id)
    if after:
        rank, _, last = after.partition(":")
        page = page.where(order[0] >= int(rank), tuple_(*order) > (int(rank), last))
    rows = work.session.execute(page.order_by(*order).limit(limit)).all()
    is_full, total = len(rows) == limit, None if after else len(rows)
    if is_full and not after:
        total = work.session.scalar(standing(site, func.count()).where(*wanted))
    return QueuePage(
        items=[QueueItem(**row._mapping) for row in rows],
        total=total,
        next=f"{rows[-1].rank}:{rows[-1].id}" if is_full else None,
    )
