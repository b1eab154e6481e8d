"""Which version of everything a site's map shows: that from which its findings were made."""

from sqlmodel import Session, col, func, select

from landwatch_contracts.ids import content_id
from landwatch_platform.errors import NotFoundError
from landwatch_platform.stored_surveys import latest_layers
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.tables.portal import Review
from landwatch_platform.timeline import Step, Timeline


class MapState:
    def __init__(self, session: Session, site: str) -> None:
        self._session, self.site = session, site
        audit = session.get(Audit, site)
        self.audit = audit.id if audit else ""
        self.judgement = content_id(self.audit, audit and audit.judged_at)
        self.has_entries = audit is not None and audit.register_offset_m is not None
        self.steps = Timeline.model_validate(audit.timeline if audit else {}).steps

    def step(self, survey: str | None) -> Step:
        """By default the latest."""
        for step in reversed(self.steps):
            if survey in (None, step.survey):
                return step
        raise NotFoundError(f"{self.site} has no such finished survey in use.")

    def layers(self) -> dict[str, int]:
        return latest_layers(self._session, self.site)

    def layer(self, kind: str) -> int:
        if number := self.layers().get(kind):
            return number
        raise NotFoundError(f"{self.site} has no {kind} layer.")

    def reviews(self) -> tuple[int, int]:
        """Changes with every review, even one that commits after a later one."""
        last = select(func.count(), func.coalesce(func.max(col(Review.number)), 0))
        count, number = self._session.exec(last).one()
        return count, number or 0
