"""Fits a fresh audit to the findings already stored, and raises one alert for what is news."""

from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame
from sqlalchemy import ARRAY, Text, any_, cast, func, select, update
from sqlmodel import col

from landwatch_analysis.identity import carry_ids, needs_alert
from landwatch_contracts.enums import Status
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import FindingsRaised
from landwatch_ledger_audit.bulk import plain_rows, postgis_texts, upsert_rows
from landwatch_platform import metrics
from landwatch_platform.stored_findings import STATUS, findings_frame
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Alert, Finding
from landwatch_platform.tables.portal import Review
from landwatch_platform.work import Work
from landwatch_reports.geojson import feature_collection

CLOSED = (Status.DISMISSED, Status.RESOLVED)
"""These keep the verdict that they were closed with, and are not withdrawn."""
REMEMBERED = ("id", "kind", "verdict", "alerted_verdict", "alerted_area_m2", "reopened_after")

Stored = dict[str, Any]
"""The `REMEMBERED` columns of a finding, with its `status` and `geometry`."""


def store_findings(work: Work, site: str, fresh: GeoDataFrame | None) -> None:
    """`fresh` is None for a site that has no survey left."""
    columns = [getattr(Finding, name) for name in REMEMBERED]
    wkb = func.ST_AsBinary(Finding.geometry).label("geometry")
    found = work.session.execute(select(*columns, STATUS.label("status"), wkb).filter_by(site=site))
    names = list(found.keys())
    stored = {row[0]: dict(zip(names, row, strict=True)) for row in found.all()}
    features = []
    if fresh is not None and len(fresh):
        features += _renew(work, site, _with_ids(fresh, stored), stored)
    features += _withdraw(work, stored)
    if features:
        earlier = work.session.scalar(select(func.count()).where(col(Alert.site) == site))
        alert = Alert(id=content_id(site, earlier, features[0]), site=site, features=features)
        work.session.add(alert)
        work.publish(FindingsRaised(site=site, alert=alert.id), identity=alert.id)


def _with_ids(fresh: GeoDataFrame, stored: dict[str, Stored]) -> GeoDataFrame:
    """Standing findings have first claim. One that was withdrawn and holds again gets its own."""
    rows = list(stored.values())
    known = GeoDataFrame(
        {name: [row[name] for row in rows] for name in ("id", "kind")},
        geometry=shapely.from_wkb([row["geometry"] for row in rows]),
        crs=4326,
    ).to_crs(fresh.crs)
    withdrawn = np.array([row["status"] == Status.WITHDRAWN for row in rows], bool)
    return carry_ids(fresh, known, last=withdrawn)


def _renew(work: Work, site: str, fresh: GeoDataFrame, stored: dict[str, Stored]) -> list[Any]:
    """Takes the findings that still hold out of `stored`. Returns the Features that are news."""
    rows, ranks, news, created_at = [], [], {}, now().isoformat()
    unknown = dict.fromkeys(REMEMBERED) | {"status": Status.OPEN.value, "reopened_after": 0}
    for rank, (fields, shape) in enumerate(
        zip(plain_rows(fresh), postgis_texts(fresh), strict=True)
    ):
        old = stored.pop(fields["id"], unknown)
        status, verdict, area_m2 = old["status"], fields["verdict"], fields["area_m2"]
        # A resolved case is opened again by growth, but not by a new layer.
        judged_as = old["verdict"] if status == Status.RESOLVED else verdict
        is_news = needs_alert(judged_as, area_m2, old["alerted_verdict"], old["alerted_area_m2"])
        if status == Status.DISMISSED or (status == Status.RESOLVED and not is_news):
            ranks.append({"id": fields["id"], "rank": rank})
            continue
        if status == Status.RESOLVED:
            last = select(func.max(Review.number)).filter_by(finding=fields["id"])
            old["reopened_after"] = work.session.scalar(last) or 0
        if is_news:
            news[rank] = Status.OPEN.value if status in (*CLOSED, Status.WITHDRAWN) else status
        rows.append(
            {
                "id": fields["id"],
                "site": site,
                "rank": rank,
                "kind": fields["kind"],
                "verdict": verdict,
                "area_m2": area_m2,
                "properties": fields,
                "geometry": shape,
                "alerted_verdict": verdict if is_news else old["alerted_verdict"],
                "alerted_area_m2": area_m2 if is_news else old["alerted_area_m2"],
                "created_at": created_at,
                "withdrawn_at": None,
                "reopened_after": old["reopened_after"],
            }
        )
    upsert_rows(work, Finding, rows, keep=["created_at"])
    if ranks:
        work.session.execute(update(Finding), ranks)
    told = fresh.iloc[list(news)].assign(site=site, status=list(news.values()))
    for verdict, count in told["verdict"].value_counts().items():
        metrics.FINDINGS.labels(verdict).inc(count)
    return list(feature_collection(told)["features"])


def _withdraw(work: Work, left: dict[str, Stored]) -> list[Any]:
    ids = [row["id"] for row in left.values() if row["status"] not in (*CLOSED, Status.WITHDRAWN)]
    if not ids:
        return []
    withdrawal = update(Finding).where(col(Finding.id) == any_(cast(ids, ARRAY(Text))))
    withdrawal = withdrawal.values(withdrawn_at=now(), alerted_verdict=None, alerted_area_m2=None)
    options = {"synchronize_session": False}
    rows = work.session.scalars(withdrawal.returning(Finding), execution_options=options)
    frame = findings_frame(
        (row, Status.WITHDRAWN.value) for row in sorted(rows, key=lambda r: r.rank)
    )
    return list(feature_collection(frame)["features"])
