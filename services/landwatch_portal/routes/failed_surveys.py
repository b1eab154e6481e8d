"""The surveys that were refused or given up on, across sites."""

from fastapi import APIRouter
from sqlmodel import col, select

from landwatch_contracts.resources import SurveyInfo, SurveyState
from landwatch_platform.site_plan import PlannedSurvey, SitePlan
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.tables.ingest import Survey
from landwatch_portal.access import Admin
from landwatch_portal.dependencies import Committed
from landwatch_portal.progress import Progress

router = APIRouter(prefix="/api", tags=["operations"])


@router.get("/failed-surveys")
def list_failed_surveys(caller: Admin, work: Committed) -> list[SurveyInfo]:
    """Newest first. One that has been withdrawn, or put right by a later upload, is left out."""
    refused = select(Survey.site).where(col(Survey.error).is_not(None))
    troubled = work.session.scalars(refused.union(select(DeadLetter.site)))
    failed = []
    for site in [site for site in troubled if site and caller.reaches(site)]:
        progress = Progress(work.session, site)
        for survey in progress.plan.surveys:
            if survey.excluded_as is SurveyState.FAILED and not _put_right(survey, progress.plan):
                failed.append(progress.survey(survey.id))
    return sorted(failed, key=lambda survey: survey.received_at, reverse=True)


def _put_right(failed: PlannedSurvey, plan: SitePlan) -> bool:
    """By a revision, or by the same files with the option or the date that they lacked."""
    files = _hashes(failed)
    later = [s for s in plan.surveys if s.row.received_at > failed.row.received_at and not s.error]
    return failed.replaced or any(files <= _hashes(survey) for survey in later)


def _hashes(survey: PlannedSurvey) -> set[str]:
    return {file["sha256"] for file in survey.row.files}
