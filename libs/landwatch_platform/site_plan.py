"""What a site should look like now, worked out from all that has come in and been decided.

Handlers act on the plan and not on the message that woke them, so the order and the number of
messages do not matter.
"""

import datetime
from dataclasses import dataclass
from functools import cached_property

from sqlmodel import Session, col, select

from landwatch_contracts.ids import content_id
from landwatch_contracts.resources import SurveyState
from landwatch_geo.grid import Grid
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.portal import Assignment, Correction, StoredModel
from landwatch_platform.tables.preprocess import Preparation


@dataclass
class PlannedSurvey:
    row: Survey
    date: datetime.date | None
    """As corrected."""
    first_received_at: datetime.datetime
    """Of its first revision."""
    error: str | None
    withdrawn: bool = False
    replaced: bool = False

    @property
    def id(self) -> str:
        return self.row.id

    @property
    def excluded_as(self) -> SurveyState | None:
        if self.withdrawn:
            return SurveyState.WITHDRAWN
        if self.error:
            return SurveyState.FAILED
        return SurveyState.REPLACED if self.replaced else None

    @property
    def place(self) -> tuple[datetime.date, datetime.datetime]:
        """Sorts by date. An undated survey counts as flown on the day that it came in."""
        return self.date or self.first_received_at.date(), self.first_received_at


@dataclass
class SitePlan:
    site: str
    surveys: list[PlannedSurvey]
    """Every revision, in the order that they are aligned: as they came in."""
    model: StoredModel | None
    upheavals: list[str]
    """Each event after which the site must be aligned afresh."""

    @cached_property
    def active(self) -> list[PlannedSurvey]:
        return [survey for survey in self.surveys if not survey.excluded_as]

    @cached_property
    def grid(self) -> Grid:
        """Only a site with an active survey has one."""
        epsg = self.active[0].row.epsg
        assert epsg and self.model
        return Grid(epsg, self.model.resolution_m)

    @property
    def model_id(self) -> str:
        return self.model.id if self.model else ""

    def find(self, survey_id: str) -> PlannedSurvey | None:
        return next((survey for survey in self.surveys if survey.id == survey_id), None)

    def preparation_id(self, survey: PlannedSurvey) -> str:
        return content_id(survey.id, vars(self.grid), self.upheavals)

    def mapping_id(self, survey: PlannedSurvey) -> str:
        return content_id(self.preparation_id(survey), self.model_id)


def read_plan(session: Session, site: str) -> SitePlan:
    in_order = col(Survey.received_at), col(Survey.revision), col(Survey.id)
    rows = session.exec(select(Survey).where(Survey.site == site).order_by(*in_order)).all()
    received = {row.id: row.received_at for row in rows}
    surveys = {
        row.id: PlannedSurvey(row, row.date, received[row.lineage], row.error) for row in rows
    }
    assigned = select(Assignment.model).where(Assignment.site == site)
    model_id = session.exec(assigned.order_by(col(Assignment.number).desc())).first()
    model_id = model_id or (rows[0].default_model if rows else None)

    restorations = []
    corrections = select(Correction).where(Correction.site == site)
    for correction in session.exec(corrections.order_by(col(Correction.number))):
        survey = surveys.get(correction.survey)
        if survey:
            survey.date = correction.date or survey.date
            if correction.withdrawn is not None:
                survey.withdrawn = correction.withdrawn
                restorations += [] if survey.withdrawn else [str(correction.number)]
    letters = select(DeadLetter).where(DeadLetter.site == site, col(DeadLetter.blocking))
    for letter in session.exec(letters):
        if letter.survey in surveys and letter.model in (None, model_id):
            surveys[letter.survey].error = letter.cause
    in_force = set()
    for survey in sorted(surveys.values(), key=lambda survey: -survey.row.revision):
        survey.replaced = survey.row.lineage in in_force
        if not survey.excluded_as:
            in_force.add(survey.row.lineage)

    gone = {survey.id for survey in surveys.values() if survey.withdrawn or survey.replaced}
    return SitePlan(
        site,
        sorted(surveys.values(), key=lambda survey: survey.first_received_at),
        session.get(StoredModel, model_id) if model_id else None,
        [*sorted(gone & _relied_on(session, site)), *restorations] if gone else restorations,
    )


def _relied_on(session: Session, site: str) -> set[str]:
    """The surveys that kept their own georeference, and to which others were then aligned."""
    columns = Preparation.survey, Preparation.alignment, Preparation.aligned_to
    rows = session.exec(select(*columns).where(Preparation.site == site)).all()
    references = {survey for survey, alignment, _ in rows if alignment["state"] == "reference"}
    return references & {survey for _, _, aligned_to in rows for survey in aligned_to}
