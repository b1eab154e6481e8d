"""Surveys, and corrections to them."""

from fastapi import APIRouter
from geoalchemy2.shape import to_shape

from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.messages import SiteChanged
from landwatch_contracts.resources import SurveyCorrection, SurveyInfo, SurveyState
from landwatch_geo.grid import WIDEST_SITE_DEGREES
from landwatch_platform import attempts
from landwatch_platform.site_plan import SitePlan, read_plan
from landwatch_platform.tables.portal import Correction
from landwatch_portal.access import Admin, Anyone
from landwatch_portal.dependencies import Committed
from landwatch_portal.flight_dates import check_flight_date
from landwatch_portal.progress import Progress

router = APIRouter(prefix="/api/sites/{site}/surveys", tags=["surveys"])


@router.get("")
def list_surveys(_: Anyone, site: SiteName, work: Committed) -> list[SurveyInfo]:
    """Every revision, oldest first."""
    return Progress(work.session, site).surveys()


@router.get("/{survey}")
def get_survey(_: Anyone, site: SiteName, survey: str, work: Committed) -> SurveyInfo:
    return Progress(work.session, site).survey(survey)


@router.patch("/{survey}")
def correct_survey(
    caller: Admin, site: SiteName, survey: str, correction: SurveyCorrection, work: Committed
) -> SurveyInfo:
    """Redates, withdraws or restores it. Nothing is deleted."""
    check_flight_date(correction.date)
    work.lock("corrections", site)
    before = Progress(work.session, site).survey(survey)
    date = None if correction.date == before.date else correction.date
    was_withdrawn = before.state is SurveyState.WITHDRAWN
    withdrawn = None if correction.withdrawn == was_withdrawn else correction.withdrawn
    if date is None and withdrawn is None:
        return before
    work.session.add(
        Correction(site=site, survey=survey, date=date, withdrawn=withdrawn, author=caller.name)
    )
    if withdrawn is False:
        attempts.clear_letters(work, survey)
    plan = read_plan(work.session, site)
    if withdrawn is False:
        _check_place(plan, survey)
    active = plan.active
    day = next((s.date for s in active if s.id == survey), None)
    if rival := next((s for s in active if day and s.date == day and s.id != survey), None):
        raise InputError(
            f"{rival.row.name} is already the survey of {day}. Withdraw one of the two; to join "
            f"them, withdraw {before.name} and upload it again with --date {day}."
        )
    work.publish(SiteChanged(site=site))
    return Progress(work.session, site).survey(survey)


def _check_place(plan: SitePlan, restored: str) -> None:
    """While it was out, the site may have been filled with surveys of another place."""
    rows = {survey.id: survey.row for survey in plan.active}
    if (own := rows.pop(restored, None)) and rows:
        first = next(iter(rows.values()))
        if to_shape(own.outline).distance(to_shape(first.outline)) > WIDEST_SITE_DEGREES:
            raise InputError(
                f"{own.name} lies nowhere near {first.name}. Upload it to another site."
            )
