"""The messages that a service gave up on."""

from fastapi import APIRouter
from sqlmodel import col, select

from landwatch_contracts.resources import DeadLetterInfo
from landwatch_platform import attempts
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.work import Work
from landwatch_portal.access import Admin, Caller
from landwatch_portal.dependencies import Committed

router = APIRouter(prefix="/api/dead-letters", tags=["operations"])


@router.get("")
def list_dead_letters(caller: Admin, work: Committed) -> list[DeadLetterInfo]:
    listed = select(DeadLetter).where(~col(DeadLetter.discarded))
    rows = work.session.exec(listed.order_by(col(DeadLetter.created_at)))
    return [DeadLetterInfo(**row.model_dump()) for row in rows if caller.reaches(row.site)]


@router.post("/{letter}/replay", status_code=204)
def replay(caller: Admin, letter: str, work: Committed) -> None:
    """Sends it again, with all its tries."""
    attempts.replay(work, _find(work, caller, letter))


@router.delete("/{letter}", status_code=204)
def discard(caller: Admin, letter: str, work: Committed) -> None:
    """Takes it off the list. It is refused while findings depend on the message."""
    attempts.discard(work, _find(work, caller, letter))


def _find(work: Work, caller: Caller, letter: str) -> DeadLetter:
    row = work.session.get(DeadLetter, letter, with_for_update=True)
    if row is None or not caller.reaches(row.site):
        raise NotFoundError(f"There is no dead letter {letter}.")
    return row
