"""Brings a site's timeline up to its plan. A late survey's successors are compared again."""

import time
from itertools import takewhile

from sqlmodel import col, select

from landwatch_analysis.compare import compare
from landwatch_contracts.messages import SiteMessage, SurveyCompared
from landwatch_platform import keys
from landwatch_platform.frames import put_frame
from landwatch_platform.site_plan import SitePlan, read_plan
from landwatch_platform.stored_surveys import load_surveys, load_thresholds
from landwatch_platform.tables.change_detect import Comparison, CurrentTimeline, JoinedMapping
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Work


def renew_timeline(message: SiteMessage, work: Work) -> None:
    """The caller holds the site's lock."""
    if timeline := _ready_timeline(work, read_plan(work.session, message.site)):
        _compare(work, timeline)
        work.upsert([CurrentTimeline(site=message.site, timeline=timeline.model_dump(mode="json"))])
    work.publish(SurveyCompared(site=message.site))


def _ready_timeline(work: Work, plan: SitePlan) -> Timeline | None:
    """As much of the plan as is mapped. None while that would give findings soon to be undone."""
    current, planned = Timeline.current(work.session, plan.site), Timeline.planned(plan)
    if current.held_by(plan):
        return None
    wanted = col(JoinedMapping.mapping).in_([step.mapping for step in planned.steps])
    joined = set(work.session.exec(select(JoinedMapping.mapping).where(wanted)))
    ready = list(takewhile(lambda step: step.mapping in joined, planned.steps))
    lineages = {survey.id: survey.row.lineage for survey in plan.surveys}
    in_use = {lineages[step.survey] for step in current.steps}
    for step in planned.steps[len(ready) :]:
        if step.mapping in joined or lineages[step.survey] in in_use:
            return None
    return Timeline(model=planned.model, steps=ready)


def _compare(work: Work, timeline: Timeline) -> None:
    steps = timeline.steps
    missing = [i for i, s in enumerate(steps) if not work.session.get(Comparison, s.comparison)]
    if not missing:
        return
    surveys, thresholds = load_surveys(work, steps), load_thresholds(work, timeline.model)
    for i in missing:
        started = time.perf_counter()
        comparison = compare(surveys[i], surveys[:i], thresholds)
        put_frame(work.store, keys.changes(steps[i].comparison), comparison.changes)
        row = Comparison(
            id=steps[i].comparison,
            mapping=steps[i].mapping,
            summary=comparison.summary.model_dump(mode="json"),
            seconds=time.perf_counter() - started,
        )
        work.insert_once(row)
