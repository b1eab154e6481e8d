"""Findings joined to their latest reviews. Over a whole site a join beats a look-up for each."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, case, func, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlmodel import Session, col

from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import Review

LATEST = (
    select(Review)
    .ext(distinct_on(col(Review.finding)))
    .order_by(col(Review.finding).desc(), col(Review.number).desc())
    .subquery("latest")
)
STATUS: ColumnElement[str] = case(
    (col(Finding.withdrawn_at).is_not(None), Status.WITHDRAWN.value),
    else_=func.coalesce(LATEST.c.status, Status.OPEN.value),
).label("status")


def standing(site: str, *columns: Any) -> Select[*tuple[Any, ...]]:
    """The columns may be those of `Finding` and `LATEST`, and `STATUS`."""
    counts = (LATEST.c.finding == Finding.id) & (LATEST.c.number > Finding.reopened_after)
    joined = select(*columns).select_from(Finding).outerjoin(LATEST, counts)
    return joined.where(col(Finding.site) == site)


def fitting(
    statuses: Sequence[Status], verdicts: Sequence[Verdict] | None, kinds: Sequence[Kind] | None
) -> list[ColumnElement[bool]]:
    """Conditions for `standing`. No verdicts or no kinds stands for all."""
    lists = (STATUS, statuses), (col(Finding.verdict), verdicts), (col(Finding.kind), kinds)
    return [column.in_(values) for column, values in lists if values]


def closed_findings(session: Session, site: str) -> list[str]:
    is_closed = LATEST.c.status.in_((Status.DISMISSED, Status.RESOLVED))
    return list(session.scalars(standing(site, Finding.id).where(is_closed)))
