"""A site in figures."""

from collections import Counter, defaultdict

from fastapi import APIRouter
from sqlalchemy import func, select
from sqlmodel import Session, col

from landwatch_contracts.enums import EntryResult, Kind, Status, Verdict
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.views import Dashboard, SurveyFigures
from landwatch_platform.tables.change_detect import Comparison
from landwatch_platform.tables.ledger_audit import Audit, Finding, RegisterEntry
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.map_state import MapState
from landwatch_portal.standing import STATUS, standing
from landwatch_portal.status_history import statuses_by_day
from landwatch_reports.palette import CLASS_COLOURS

router = APIRouter(prefix="/api/sites/{site}", tags=["sites"])


@router.get("/dashboard")
def get_dashboard(_: Inspector, site: SiteName, work: Committed) -> Dashboard:
    """Withdrawn and dismissed findings count only among the statuses."""
    session = work.session
    survey = col(Finding.properties)["after_survey"].as_string().label("survey")
    groups = col(Finding.verdict), STATUS, col(Finding.kind), survey
    tally = standing(site, *groups, func.count(), func.sum(Finding.area_m2)).group_by(*groups)
    counts = {verdict: dict.fromkeys(Status, 0) for verdict in Verdict}
    kinds: Counter[Kind] = Counter()
    raised: dict[str, Counter[Verdict]] = defaultdict(Counter)
    lost_m2: dict[str, float] = defaultdict(float)
    for verdict, status, kind, survey_id, count, area_m2 in session.execute(tally):
        counts[verdict][status] += count
        if status not in (Status.WITHDRAWN, Status.DISMISSED):
            kinds[kind] += count
            raised[survey_id][verdict] += count
            lost_m2[survey_id] += area_m2 if kind == Kind.LOST_FIELD else 0

    surveys = []
    for step in MapState(session, site).steps:
        summary = session.get_one(Comparison, step.comparison).summary
        field = summary["transitions_m2"].get("field", {})
        surveys.append(
            SurveyFigures(
                id=step.survey,
                name=step.name,
                date=step.date,
                class_areas_m2=summary["class_areas_m2"],
                transitions_m2=summary["transitions_m2"],
                findings={verdict: raised[step.survey][verdict] for verdict in Verdict},
                field_lost_m2=lost_m2[step.survey],
                field_built_on_m2=field.get("building", 0),
            )
        )
    audit, entries = session.get(Audit, site), _entries(session, site)
    seen = sum(entries.values()) - entries[EntryResult.NOT_SEEN]
    return Dashboard(
        counts=counts,
        kinds=dict(kinds.most_common()),
        statuses_by_day=statuses_by_day(session, site),
        surveys=surveys,
        class_colours={cover.name.lower(): colour for cover, colour in CLASS_COLOURS.items()},
        entries=entries,
        agreement=entries[EntryResult.CONFIRMED] / seen if seen else None,
        register_offset_m=audit.register_offset_m if audit else None,
        notes=audit.notes if audit else [],
    )


def _entries(session: Session, site: str) -> dict[EntryResult, int]:
    tally = select(col(RegisterEntry.result), func.count()).where(col(RegisterEntry.site) == site)
    found = dict(session.execute(tally.group_by("result")).all())
    return {result: found.get(result, 0) for result in EntryResult}
