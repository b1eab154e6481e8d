"""A site's surveys in order of date, all mapped by one model and compared."""

import datetime
from typing import Self

from pydantic import BaseModel
from sqlmodel import Session

from landwatch_contracts.ids import content_id
from landwatch_platform.site_plan import SitePlan
from landwatch_platform.tables.change_detect import CurrentTimeline


class Step(BaseModel, frozen=True):
    survey: str
    name: str
    date: datetime.date | None
    preparation: str
    mapping: str
    comparison: str
    """Depends on every step up to this one, so a late survey renews those of its successors."""


class Timeline(BaseModel, frozen=True):
    model: str = ""
    steps: list[Step] = []

    @classmethod
    def planned(cls, plan: SitePlan) -> Self:
        steps: list[Step] = []
        for survey in sorted(plan.active, key=lambda survey: survey.place):
            mapping = plan.mapping_id(survey)
            step = Step(
                survey=survey.id,
                name=survey.row.name,
                date=survey.date,
                preparation=plan.preparation_id(survey),
                mapping=mapping,
                comparison=content_id(mapping, survey.date, steps[-1].comparison if steps else ""),
            )
            steps.append(step)
        return cls(model=plan.model_id, steps=steps)

    @classmethod
    def current(cls, session: Session, site: str) -> Self:
        row = session.get(CurrentTimeline, site)
        return cls.model_validate(row.timeline if row else {})

    def held_by(self, plan: SitePlan) -> str | None:
        """Why this timeline may not be replaced yet.

        A survey that has given findings and then fails, say under a new model, is not dropped in
        silence, which would withdraw them.
        """
        in_use = {step.survey for step in self.steps}
        for survey in plan.surveys:
            if survey.id in in_use and survey.error and not (survey.withdrawn or survey.replaced):
                return f"{survey.row.name} must be replayed or withdrawn first. {survey.error}"
        return None
