"""Judges a site against its layers, and alone writes the findings."""

import time

from landwatch_analysis.audit import Audit as Judgement
from landwatch_analysis.audit import audit_site
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import LayerUpdated, SiteMessage, SurveyCompared
from landwatch_contracts.routes import Service
from landwatch_ledger_audit.findings import store_findings
from landwatch_ledger_audit.register import store_register
from landwatch_platform import keys
from landwatch_platform.fairness import SURVEY_LANES, lane_for
from landwatch_platform.frames import get_frame
from landwatch_platform.handling import Handler
from landwatch_platform.stored_surveys import (
    latest_layers,
    load_layers,
    load_surveys,
    load_thresholds,
)
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Backends, Work
from landwatch_platform.worker import Worker


def serve(backends: Backends) -> None:
    handlers = [Handler(kind, audit, SURVEY_LANES) for kind in (SurveyCompared, LayerUpdated)]
    Worker(Service.LEDGER_AUDIT, handlers).serve(backends)


def audit(message: SiteMessage, work: Work) -> None:
    site = message.site
    work.claim("ledger-audit", site)
    started = time.perf_counter()
    timeline, layers = Timeline.current(work.session, site), latest_layers(work.session, site)
    with lane_for(work, site):
        judged = _judge(work, site, timeline, layers) if timeline.steps else None
    register = judged.register if judged else None
    steps = timeline.model_dump(mode="json")
    audit_id = content_id(site, steps, layers)
    store_findings(work, site, judged.findings.assign(model=timeline.model) if judged else None)
    if (last := work.session.get(Audit, site)) and last.id == audit_id:
        last.judged_at = now()
        return
    store_register(work, site, audit_id, register)
    row = Audit(
        site=site,
        id=audit_id,
        timeline=steps,
        layers=layers,
        register_offset_m=[register.offset_east_m, register.offset_north_m] if register else None,
        notes=judged.notes if judged else [],
        seconds=time.perf_counter() - started,
    )
    work.upsert([row])


def _judge(work: Work, site: str, timeline: Timeline, layers: dict[str, int]) -> Judgement:
    return audit_site(
        site,
        load_surveys(work, timeline.steps),
        [get_frame(work.store, keys.changes(step.comparison)) for step in timeline.steps],
        load_layers(work, site, layers),
        load_thresholds(work, timeline.model),
    )
