"""The surveys that a finding rests on, even those that the site has since replaced."""

from collections.abc import Iterable

from sqlmodel import col, select

from landwatch_platform.tables.change_detect import JoinedMapping
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.tables.preprocess import Mapping, Preparation
from landwatch_platform.timeline import Step, Timeline
from landwatch_platform.work import Work


def evidence_steps(work: Work, site: str, surveys: Iterable[str | None]) -> dict[str, Step]:
    """By survey id."""
    audit = work.session.get_one(Audit, site)
    steps = {step.survey: step for step in Timeline.model_validate(audit.timeline).steps}
    return {each: steps.get(each) or _former_step(work, each) for each in surveys if each}


def _former_step(work: Work, survey: str) -> Step:
    mapped = select(Mapping).join(Preparation).join(JoinedMapping)
    latest = mapped.where(Preparation.survey == survey).order_by(col(Preparation.created_at).desc())
    mapping, row = work.session.exec(latest.limit(1)).one(), work.session.get_one(Survey, survey)
    return Step(
        survey=survey,
        name=row.name,
        date=row.date,
        preparation=mapping.preparation,
        mapping=mapping.id,
        comparison="",
    )
