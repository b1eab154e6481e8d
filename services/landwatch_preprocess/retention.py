"""Removes old originals and their COGs, and spares evidence.

The blocks always stay, so every finding keeps its before and after pictures.
"""

import datetime
from contextlib import suppress

from sqlalchemy import delete
from sqlmodel import and_, col, or_, select

from landwatch_contracts.enums import Status, Verdict
from landwatch_contracts.manifest import Manifest
from landwatch_platform import keys
from landwatch_platform.errors import NotYetError
from landwatch_platform.logs import log
from landwatch_platform.site_plan import read_plan
from landwatch_platform.stored_findings import STATUS
from landwatch_platform.tables.ingest import Arrival, Survey, Upload
from landwatch_platform.tables.ledger_audit import Audit, Finding
from landwatch_platform.tables.portal import LayerVersion
from landwatch_platform.tables.preprocess import Cog, Preparation
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Backends, Work

IS_A_CASE = or_(
    STATUS.in_([Status.ASSIGNED, Status.CONFIRMED]),
    and_(col(Finding.verdict) == Verdict.ILLEGAL, STATUS.in_([Status.OPEN])),
)
"""The findings whose two surveys are evidence, and keep their originals."""


def expire_imagery(backends: Backends, before: datetime.datetime) -> None:
    with backends.work() as work:
        old = select(Survey.site).where(Survey.received_at < before).distinct()
        sites = work.session.exec(old).all()
    for site in sites:
        with suppress(NotYetError), backends.work() as work:
            expire_site(work, site, before)


def expire_site(work: Work, site: str, before: datetime.datetime) -> None:
    work.claim("ingest", site)
    work.claim("preprocess", site)
    session, spared = work.session, _spared_surveys(work, site, before)
    needed = {file["sha256"] for survey in spared for file in survey.files} | _awaited(work, site)
    for files in session.exec(select(LayerVersion.files).where(LayerVersion.site == site)):
        needed |= {file["sha256"] for file in files}
    sources = work.store.listing(keys.source(site, ""))
    old = (key for key, source in sources.items() if source.modified < before)
    gone = [key for key in old if key.rpartition("/")[2] not in needed]

    copied = select(Arrival).where(Arrival.site == site, col(Arrival.gathered))
    loose = work.store.etags(f"{keys.UPLOADS}{site}/")
    arrivals = session.exec(copied.where(Arrival.created_at < before))
    gone += [arrival.key for arrival in arrivals if loose.get(arrival.key) == arrival.etag]

    pictured = select(Preparation.id).join(Cog).where(Preparation.site == site)
    unspared = col(Preparation.survey).not_in([survey.id for survey in spared])
    cogs = session.exec(pictured.where(unspared)).all()
    session.execute(delete(Cog).where(col(Cog.preparation).in_(cogs)))
    if gone := gone + [keys.cog(preparation) for preparation in cogs]:
        work.store.remove(gone)
        log.info("Retention removed %d objects of %s", len(gone), site)


def _spared_surveys(work: Work, site: str, before: datetime.datetime) -> list[Survey]:
    """The young, the latest, those that a case cites, and all while one is still in processing."""
    plan = read_plan(work.session, site)
    audit = work.session.get(Audit, site)
    if (
        Timeline.model_validate(audit.timeline if audit else {}).steps
        != Timeline.planned(plan).steps
    ):
        return [survey.row for survey in plan.surveys]
    cases = work.session.exec(select(Finding.properties).where(Finding.site == site, IS_A_CASE))
    ids = {case[side] for case in cases for side in ("before_survey", "after_survey")}
    ids |= {survey.id for survey in sorted(plan.active, key=lambda survey: survey.place)[-1:]}
    ids |= {s.id for s in plan.surveys if s.error and not (s.row.error or s.withdrawn)}  # Replay.
    return [s.row for s in plan.surveys if s.id in ids or s.row.received_at >= before]


def _awaited(work: Work, site: str) -> set[str]:
    """The files of uploads and loose objects that have not become surveys yet."""
    loose = select(Arrival.sha256).where(Arrival.site == site, ~col(Arrival.gathered))
    hashes = set(map(str, work.session.exec(loose)))
    taken = work.session.exec(select(Upload.id).where(Upload.site == site))
    done = {keys.manifest(site, upload) for upload in taken}
    for key in set(work.store.listing(f"{keys.MANIFESTS}{site}/")) - done:
        hashes |= {f.sha256 for f in Manifest.model_validate_json(work.store.get(key)).files}
    return hashes
