"""What a decision on a finding says was on the ground, before and after."""

from typing import Literal, NamedTuple

from sqlalchemy.dialects.postgresql import distinct_on
from sqlmodel import Session, col, select

from landwatch_contracts.enums import Kind, LandCover, Status
from landwatch_contracts.resources import Grounds
from landwatch_models.labels import ANY
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import Review

Side = Literal["before", "after"]

CLAIMS: dict[str, tuple[LandCover, dict[Side, bool]]] = {
    Kind.NEW_BUILDING: (LandCover.BUILDING, {"before": False, "after": True}),
    Kind.EXTENDED_BUILDING: (LandCover.BUILDING, {"before": False, "after": True}),
    Kind.DEMOLISHED_BUILDING: (LandCover.BUILDING, {"before": True, "after": False}),
    Kind.UNREGISTERED_BUILDING: (LandCover.BUILDING, {"after": True}),
    Kind.MISSING_BUILDING: (LandCover.BUILDING, {"after": False}),
    Kind.CLEARED_TREES: (LandCover.TREE, {"before": True, "after": False}),
    Kind.LOST_FIELD: (LandCover.FIELD, {"before": True, "after": False}),
    Kind.ERODED_BANK: (LandCover.WATER, {"before": False, "after": True}),
}
"""The class that each kind is about, and on which dates it says that the class was there. The
other kinds are about heights and the register's outlines, which the model does not learn."""


class Lesson(NamedTuple):
    finding: str
    confirmed: bool
    labels: dict[Side, int]
    """Of `landwatch_models.labels`, for the ground inside the finding."""


def labels_for(kind: str, status: str, grounds: str | None) -> dict[Side, int]:
    """A dismissal that does not say that the model was wrong teaches nothing."""
    if kind not in CLAIMS:
        return {}
    cover, presence = CLAIMS[kind]
    if status == Status.DISMISSED and grounds in (Grounds.NOT_THERE, Grounds.UNCHANGED):
        presence = dict.fromkeys(presence, grounds == Grounds.UNCHANGED)
    elif status != Status.CONFIRMED:
        return {}
    return {side: 1 << cover if there else ANY - (1 << cover) for side, there in presence.items()}


def lessons_of(session: Session, site: str) -> list[Lesson]:
    """Oldest first. Resolving a finding leaves the decision before it standing."""
    latest = (
        select(Review, Finding.kind)
        .join(Finding)
        .where(Finding.site == site, col(Finding.withdrawn_at).is_(None))
        .where(Review.status != Status.RESOLVED, col(Review.number) > Finding.reopened_after)
        .ext(distinct_on(col(Review.finding)))
        .order_by(col(Review.finding), col(Review.number).desc())
    )
    return [
        Lesson(review.finding, review.status == Status.CONFIRMED, labels)
        for review, kind in sorted(session.exec(latest), key=lambda row: row[0].number or 0)
        if (labels := labels_for(kind, review.status, review.grounds))
    ]
