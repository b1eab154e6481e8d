"""Counting a message's tries, and giving up on it.

JetStream counts deliveries, which outages and waiting also cause. So tries are counted here, and
before the work starts, which also catches a message that kills its worker. A first delivery is
counted only if it fails, so the usual message costs nothing.
"""

from sqlalchemy import delete
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col

from landwatch_contracts.errors import InputError
from landwatch_contracts.messages import Message, SiteChanged
from landwatch_contracts.routes import Route
from landwatch_platform.site_plan import read_plan
from landwatch_platform.tables.bus import Attempt, DeadLetter, Unhandled
from landwatch_platform.work import Work

IDS = {"site", "survey", "model", "upload"}


def count_try(work: Work, attempt: str, step: int = 1) -> int:
    statement = insert(Attempt).values(id=attempt, tries=step)
    statement = statement.on_conflict_do_update(
        index_elements=["id"], set_={"tries": Attempt.tries + step}
    )
    return int(work.session.execute(statement.returning(col(Attempt.tries))).scalar_one())


def forget(work: Work, attempt: str) -> None:
    work.session.execute(delete(Attempt).where(col(Attempt.id) == attempt))


def strike_off(work: Work, route: Route, message_id: str) -> None:
    own = col(Unhandled.consumer) == route.consumer, col(Unhandled.id) == message_id
    work.session.execute(delete(Unhandled).where(*own))


def bury(
    work: Work,
    attempt: str,
    route: Route,
    body: bytes,
    message: Message | None,
    cause: str,
    *,
    blocking: bool,
) -> None:
    """Keeps the message as a dead letter. That fails its survey, and the site moves on."""
    letter = DeadLetter(
        id=attempt,
        consumer=route.consumer,
        subject=route.message.subject(),
        body=_storable(body.decode(errors="replace")),
        cause=_storable(cause),
        blocking=blocking,
        **(message.model_dump(include=IDS) if message else {}),
    )
    work.upsert([letter])
    forget(work, attempt)
    if blocking and letter.site and letter.survey:
        work.publish(SiteChanged(site=letter.site))


def replay(work: Work, letter: DeadLetter) -> None:
    work.session.delete(letter)
    work.send(letter.subject, letter.body)
    if letter.blocking and letter.site:
        work.publish(SiteChanged(site=letter.site))


def discard(work: Work, letter: DeadLetter) -> None:
    """Only one whose survey is out of the site's plan, or that no finding depends on."""
    survey = (
        read_plan(work.session, letter.site).find(letter.survey)
        if letter.site and letter.survey
        else None
    )
    if (
        letter.blocking
        and letter.site
        and not letter.upload
        and not (survey and (survey.withdrawn or survey.replaced))
    ):
        raise InputError(
            f"The findings of {letter.site} depend on dead letter {letter.id}. Replay it, or "
            "withdraw its survey first."
        )
    letter.discarded = True


def clear_letters(work: Work, survey: str) -> None:
    """For a survey that starts afresh. Even a discarded letter would keep it failed."""
    work.session.execute(delete(DeadLetter).where(col(DeadLetter.survey) == survey))


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")
