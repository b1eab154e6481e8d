"""Findings as the database has them: the audit's rows, with the status that people gave."""

from collections.abc import Iterable

from geoalchemy2.shape import to_shape
from geopandas import GeoDataFrame
from sqlalchemy import ColumnElement, case, func
from sqlmodel import col, select

from landwatch_analysis.findings import COLUMNS
from landwatch_contracts.enums import Status
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import Review

_LAST_REVIEW = (
    select(Review.status)
    .where(Review.finding == Finding.id, col(Review.number) > Finding.reopened_after)
    .order_by(col(Review.number).desc())
    .limit(1)
    .scalar_subquery()
)
STATUS: ColumnElement[str] = case(
    (col(Finding.withdrawn_at).is_not(None), Status.WITHDRAWN.value),
    else_=func.coalesce(_LAST_REVIEW, Status.OPEN.value),
)


def findings_frame(rows: Iterable[tuple[Finding, str]]) -> GeoDataFrame:
    """From rows of `select(Finding, STATUS)`. In WGS 84, with `site` and `status` added."""
    records = [
        row.properties | {"site": row.site, "status": status, "geometry": to_shape(row.geometry)}
        for row, status in rows
    ]
    return GeoDataFrame(records, columns=[*COLUMNS, "site", "status"], crs=4326)
