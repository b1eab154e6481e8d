"""How far a site's surveys have come, read off the rows that each service has written."""

from sqlmodel import Session, col, select

from landwatch_contracts.resources import SurveyInfo, SurveyState
from landwatch_platform.errors import NotFoundError
from landwatch_platform.site_plan import PlannedSurvey, read_plan
from landwatch_platform.stored_surveys import latest_layers
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.tables.classify import Tally
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.tables.preprocess import Cog, Preparation
from landwatch_platform.timeline import Timeline


class Progress:
    def __init__(self, session: Session, site: str) -> None:
        self._session = session
        self.plan = read_plan(session, site)
        self.audit = session.get(Audit, site)
        self.audited = Timeline.model_validate(self.audit.timeline if self.audit else {})
        self._planned, self._compared = Timeline.planned(self.plan), Timeline.current(session, site)
        self._steps = {step.survey: step for step in self._planned.steps}
        lost = select(DeadLetter.cause).where(
            DeadLetter.site == site,
            col(DeadLetter.blocking),
            col(DeadLetter.survey).is_(None),
            col(DeadLetter.upload).is_(None),
        )
        self.obstacle = self._compared.held_by(self.plan) or session.exec(lost).first()

    @property
    def is_settled(self) -> bool:
        if not (self._planned.steps or self.audited.steps):
            return True
        layers = latest_layers(self._session, self.plan.site)
        same_layers = self.audit is not None and self.audit.layers == layers
        return same_layers and self.audited.steps == self._planned.steps

    def surveys(self) -> list[SurveyInfo]:
        return [self._describe(s) for s in sorted(self.plan.surveys, key=lambda s: s.place)]

    def survey(self, survey_id: str) -> SurveyInfo:
        if (survey := self.plan.find(survey_id)) is None:
            raise NotFoundError(
                f"{self.plan.site} has no survey {survey_id}. See `landwatch survey list`."
            )
        return self._describe(survey)

    def _describe(self, survey: PlannedSurvey) -> SurveyInfo:
        fields = survey.row.model_dump(
            include={"id", "site", "name", "revision", "received_at", "files"}
        )
        state = survey.excluded_as or SurveyState.PREPROCESSING
        info = SurveyInfo(**fields, date=survey.date, state=state, error=survey.error)
        step = self._steps.get(survey.id)
        if step is None or (prepared := self._session.get(Preparation, step.preparation)) is None:
            return info
        tally = self._session.get(Tally, step.mapping)
        info.blocks, info.blocks_done = len(prepared.image_blocks), tally.blocks if tally else 0
        info.quality, info.alignment = prepared.quality, prepared.alignment
        info.has_cog = self._session.get(Cog, prepared.id) is not None
        if step in self.audited.steps:
            info.state = SurveyState.DONE
        elif info.blocks_done < info.blocks:
            info.state = SurveyState.MAPPING
        elif self.obstacle:
            info.state, info.error = SurveyState.HELD, self.obstacle
        else:
            compared = step in self._compared.steps
            info.state = SurveyState.AUDITING if compared else SurveyState.COMPARING
        return info
