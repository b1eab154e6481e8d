"""Fits a fresh audit to the findings already stored, and raises one alert for what is news."""

from typing import Any

from geopandas import GeoDataFrame
from sqlmodel import func, select

from landwatch_analysis.identity import carry_ids, needs_alert
from landwatch_contracts.enums import Status
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import FindingsRaised
from landwatch_platform import metrics
from landwatch_platform.stored_findings import STATUS, findings_frame, for_postgis, plain_rows
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Alert, Finding
from landwatch_platform.tables.portal import Review
from landwatch_platform.work import Work
from landwatch_reports.geojson import feature_collection

CLOSED = (Status.DISMISSED, Status.RESOLVED)
"""These keep the verdict that they were closed with, and are not withdrawn."""


def store_findings(work: Work, site: str, fresh: GeoDataFrame | None) -> None:
    """`fresh` is None for a site that has no survey left."""
    rows = work.session.exec(select(Finding, STATUS).where(Finding.site == site)).all()
    stored: dict[str, tuple[Finding | None, str]] = {row.id: (row, status) for row, status in rows}
    news: list[tuple[Finding, str]] = []
    if fresh is not None and len(fresh):
        fresh = _with_ids(fresh, findings_frame(rows).to_crs(fresh.crs)).to_crs(4326)
        for rank, (fields, shape) in enumerate(zip(plain_rows(fresh), fresh.geometry, strict=True)):
            row, status = stored.pop(fields["id"], (None, Status.OPEN))
            if row is None:
                known = {name: fields[name] for name in ("id", "kind", "verdict", "area_m2")}
                row = Finding(**known, site=site, rank=rank)
            if status := _renew(work, row, status, fields, shape, rank):
                news.append((row, status))
    for row, status in stored.values():
        if row and status not in (*CLOSED, Status.WITHDRAWN):
            row.withdrawn_at, row.alerted_verdict, row.alerted_area_m2 = now(), None, None
            news.append((row, Status.WITHDRAWN))
    if news:
        features = feature_collection(findings_frame(news))["features"]
        earlier = work.session.exec(select(func.count()).where(Alert.site == site)).one()
        alert = Alert(id=content_id(site, earlier, features), site=site, features=features)
        work.session.add(alert)
        work.publish(FindingsRaised(site=site, alert=alert.id), identity=alert.id)
        for row, status in news:
            metrics.FINDINGS.labels(row.verdict).inc(status != Status.WITHDRAWN)


def _with_ids(fresh: GeoDataFrame, stored: GeoDataFrame) -> GeoDataFrame:
    """Standing findings have first claim. One that was withdrawn and holds again gets its own."""
    standing = stored[stored["status"] != Status.WITHDRAWN]
    provisional = fresh.assign(id=[f"fresh-{number}" for number in range(len(fresh))])
    carried = carry_ids(provisional, standing)["id"]
    left = ~carried.isin(standing["id"])
    if left.any():
        carried[left] = carry_ids(fresh[left], stored.assign(kind=_kinds(stored, carried)))["id"]
    return fresh.assign(id=carried)


def _kinds(stored: GeoDataFrame, taken: Any) -> Any:
    """A finding that is taken matches no kind, but its id still cannot be given out again."""
    return stored["kind"].where(~stored["id"].isin(taken), "taken")


def _renew(
    work: Work, row: Finding, status: str, fields: dict[str, Any], shape: Any, rank: int
) -> str:
    """Returns the status to alert with, or nothing if there is no news."""
    verdict, area_m2 = str(fields["verdict"]), float(fields["area_m2"])
    # A resolved case is opened again by growth, but not by a new layer.
    judged_as = row.verdict if status == Status.RESOLVED else verdict
    is_news = needs_alert(judged_as, area_m2, row.alerted_verdict, row.alerted_area_m2)
    row.rank = rank
    if status == Status.DISMISSED or (status == Status.RESOLVED and not is_news):
        return ""
    if status == Status.RESOLVED:
        last = select(func.max(Review.number)).where(Review.finding == row.id)
        row.reopened_after = work.session.exec(last).one() or 0
    row.kind, row.verdict, row.area_m2 = str(fields["kind"]), verdict, area_m2
    row.properties, row.geometry, row.withdrawn_at = fields, for_postgis(shape), None
    work.session.add(row)
    if not is_news:
        return ""
    row.alerted_verdict, row.alerted_area_m2 = verdict, area_m2
    return Status.OPEN if status in (Status.RESOLVED, Status.WITHDRAWN) else status
