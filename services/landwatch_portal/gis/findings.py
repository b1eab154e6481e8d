"""The collection `findings`, straight from PostGIS."""

import json
from typing import Any

from sqlalchemy import ColumnElement, Date, cast, func, select
from sqlmodel import col

from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_platform.stored_findings import STATUS
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.work import Work
from landwatch_portal import standing
from landwatch_portal.access import Caller
from landwatch_portal.gis.answers import Document, Page
from landwatch_portal.gis.catalogue import within_reach
from landwatch_portal.gis.fields import FINDING_FIELDS, FeatureSearch
from landwatch_portal.gis.query import Period
from landwatch_portal.results import LISTED


class FindingSearch(FeatureSearch):
    kind: Kind | None = None
    verdict: Verdict | None = None
    status: Status | None = None
    """By default, all but the dismissed and the withdrawn."""


def search_findings(work: Work, caller: Caller, search: FindingSearch) -> Page:
    """Pages follow the ids, so none is skipped or doubled if findings change meanwhile."""
    wanted, statuses = _conditions(caller, search), [search.status] if search.status else LISTED
    later = col(Finding.id) > search.after
    features = _features(work, search.limit + 1, *wanted, later, STATUS.in_(statuses))
    if search.after or len(features) <= search.limit:
        return Page(features, None if search.after else len(features))
    latest = standing.LATEST.c
    counts = (latest.finding == Finding.id) & (latest.number > Finding.reopened_after)
    matched = select(func.count()).select_from(Finding).outerjoin(standing.LATEST, counts)
    return Page(
        features, work.session.scalar(matched.where(*wanted, standing.STATUS.in_(statuses)))
    )


def get_finding(work: Work, caller: Caller, finding: str) -> Document | None:
    found = _features(work, 1, within_reach(caller, Finding.site, None), col(Finding.id) == finding)
    return found[0] if found else None


def _conditions(caller: Caller, search: FindingSearch) -> list[ColumnElement[bool]]:
    conditions = [within_reach(caller, Finding.site, search.site)]
    if search.kind:
        conditions.append(col(Finding.kind) == search.kind)
    if search.verdict:
        conditions.append(col(Finding.verdict) == search.verdict)
    if (box := search.box) is not None:
        conditions.append(func.ST_Intersects(Finding.geometry, func.ST_GeomFromWKB(box.wkb, 4326)))
    if (period := search.period) != Period():
        first = period.first.isoformat()
        day = func.coalesce(col(Finding.properties)["after_date"].astext, first)
        conditions.append(cast(day, Date).between(*period))
    return conditions


def _features(work: Work, limit: int, *conditions: Any) -> list[Document]:
    outline = func.ST_AsGeoJSON(func.ST_ForcePolygonCCW(Finding.geometry), 9)
    columns = col(Finding.properties), col(Finding.site), STATUS, outline
    wanted = select(*columns).where(*conditions).order_by(col(Finding.id)).limit(limit)
    return [
        {
            "type": "Feature",
            "id": fields["id"],
            "properties": {name: fields.get(name) for name in FINDING_FIELDS}
            | {"site": site, "status": status},
            "geometry": json.loads(geometry),
        }
        for fields, site, status, geometry in work.session.execute(wanted)
    ]
