"""A site's stored results, in the form that `run` has them."""

from sqlalchemy import func
from sqlmodel import col, select

from landwatch_analysis.results import GroundSummary, RegisterAudit, SiteResults
from landwatch_contracts.enums import Status
from landwatch_platform import keys
from landwatch_platform.errors import NotFoundError
from landwatch_platform.frames import get_frame
from landwatch_platform.stored_findings import STATUS, findings_frame
from landwatch_platform.stored_surveys import load_layers, load_surveys
from landwatch_platform.tables.change_detect import Comparison, JoinedMapping
from landwatch_platform.tables.classify import ClassifiedBlock
from landwatch_platform.tables.ledger_audit import Audit, Finding
from landwatch_platform.tables.portal import StoredModel
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.tables.segment import SegmentedBlock
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Work

LISTED: list[Status] = [
    status for status in Status if status not in (Status.WITHDRAWN, Status.DISMISSED)
]
"""The findings that are listed and exported, unless others are asked for."""
MOST_URGENT_FIRST = col(Finding.rank), col(Finding.id)


def load_results(work: Work, site: str) -> SiteResults:
    session = work.session
    session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    audit = session.get(Audit, site)
    timeline = Timeline.model_validate(audit.timeline if audit else {})
    if not (audit and timeline.steps):
        raise NotFoundError(f"{site} has no finished survey. See `landwatch survey list`.")
    surveys = load_surveys(work, timeline.steps)
    listed = select(Finding, STATUS).where(Finding.site == site, STATUS.in_(LISTED))
    findings = findings_frame(session.exec(listed.order_by(*MOST_URGENT_FIRST)))
    summaries = {
        s.survey: session.get_one(Comparison, s.comparison).summary for s in timeline.steps
    }
    register = None
    if audit.register_offset_m:
        entries = get_frame(work.store, keys.register_entries(audit.id))
        corrected = get_frame(work.store, keys.corrected_register(audit.id))
        register = RegisterAudit(entries, corrected, *audit.register_offset_m)
    return SiteResults(
        name=site,
        model=f"{session.get_one(StoredModel, timeline.model).name} {timeline.model}",
        surveys=surveys,
        summaries={survey: GroundSummary(**summary) for survey, summary in summaries.items()},
        findings=findings.drop(columns="site").to_crs(surveys[0].grid.crs),
        register=register,
        layers=load_layers(work, site, audit.layers),
        stage_seconds=_stage_seconds(work, timeline) | {"ledger-audit": audit.seconds},
    )


def _stage_seconds(work: Work, timeline: Timeline) -> dict[str, float]:
    """Summed over the workers, so it can be more than the time on the clock."""
    spent = {
        "preprocess": [(Preparation.seconds, Preparation.id, "preparation")],
        "segment": [(SegmentedBlock.seconds, SegmentedBlock.mapping, "mapping")],
        "classify": [(ClassifiedBlock.seconds, ClassifiedBlock.mapping, "mapping")],
        "change-detect": [
            (JoinedMapping.seconds, JoinedMapping.mapping, "mapping"),
            (Comparison.seconds, Comparison.id, "comparison"),
        ],
    }
    totals = dict.fromkeys(spent, 0.0)
    for stage, sources in spent.items():
        for seconds, key, field in sources:
            ids = [getattr(step, field) for step in timeline.steps]
            total = select(func.sum(seconds)).where(col(key).in_(ids))
            totals[stage] += work.session.exec(total).one() or 0
    return totals
