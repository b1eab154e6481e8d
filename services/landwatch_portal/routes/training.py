"""Training examples from reviews, and people's choices on the tiles that `refine` doubts."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import FileResponse, PlainTextResponse
from sqlmodel import Session, col, select

from landwatch_contracts.doubts import Choice, DoubtInfo, Doubts, ExampleCounts
from landwatch_contracts.ids import content_id
from landwatch_contracts.manifest import SiteName
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Doubt
from landwatch_portal.access import Admin, Inspector
from landwatch_portal.dependencies import PICTURE, Committed, Scratch
from landwatch_portal.lessons import lessons_of

router = APIRouter(prefix="/api/sites/{site}", tags=["training"])
Number = Annotated[int, Path(ge=0, lt=2**53)]


@router.get("/examples")
def count_examples(_: Inspector, site: SiteName, work: Committed) -> ExampleCounts:
    confirmed = [lesson.confirmed for lesson in lessons_of(work.session, site)]
    return ExampleCounts(confirmed=sum(confirmed), dismissed=len(confirmed) - sum(confirmed))


@router.get("/examples.zip", response_class=FileResponse)
def get_examples(_: Inspector, site: SiteName, work: Committed, scratch: Scratch) -> FileResponse:
    """A folder of tiles for `landwatch train` and `landwatch train-classifier`."""
    from landwatch_portal.examples import write_examples

    if not (lessons := lessons_of(work.session, site)):
        raise NotFoundError(f"{site} has no example yet. Confirm or dismiss some findings first.")
    write_examples(work, site, lessons, path := scratch / "examples.zip")
    return FileResponse(path, media_type="application/zip", filename=f"{site}-examples.zip")


@router.post("/doubts")
def post_doubts(_: Admin, site: SiteName, doubts: Doubts, work: Committed) -> list[DoubtInfo]:
    """They take the place of the earlier ones. The same again keep the choices made on them."""
    work.lock("doubts", site)
    batch = content_id(doubts.model_dump())
    if not any(row.batch == batch for row in _current(work.session, site)):
        for tile in doubts.tiles:
            work.session.add(Doubt(site=site, batch=batch, **dict(tile)))
    return [DoubtInfo(**row.model_dump()) for row in _current(work.session, site)]


@router.get("/doubts")
def list_doubts(_: Inspector, site: SiteName, work: Committed) -> list[DoubtInfo]:
    """The most doubted first."""
    return [DoubtInfo(**row.model_dump()) for row in _current(work.session, site)]


@router.get("/doubts/dropped.txt", response_class=PlainTextResponse)
def list_dropped(_: Inspector, site: SiteName, work: Committed) -> str:
    """As `landwatch refine --drop` takes it."""
    if not (doubts := _current(work.session, site)):
        raise NotFoundError(f"{site} has no doubted tiles. Send them with `landwatch doubts send`.")
    return "".join(f"{row.tile}\n" for row in doubts if row.dropped)


@router.put("/doubts/{number}")
def choose(
    caller: Inspector, site: SiteName, number: Number, choice: Choice, work: Committed
) -> DoubtInfo:
    row = _find(work.session, site, number)
    row.dropped, row.author, row.decided_at = choice.dropped, caller.name, now()
    return DoubtInfo(**row.model_dump())


@router.get("/doubts/{number}/picture", **PICTURE)
def get_doubt_picture(_: Inspector, site: SiteName, number: Number, work: Committed) -> Response:
    return Response(_find(work.session, site, number).picture, media_type="image/jpeg")


def _current(session: Session, site: str) -> Sequence[Doubt]:
    """The run of rows at the end that share a batch."""
    newest_first = select(Doubt.batch).where(Doubt.site == site).order_by(col(Doubt.number).desc())
    batch = session.exec(newest_first.limit(1)).first()
    older = newest_first.with_only_columns(col(Doubt.number)).where(col(Doubt.batch) != batch)
    rows = select(Doubt).where(
        Doubt.site == site, col(Doubt.number) > (session.scalar(older.limit(1)) or 0)
    )
    return session.exec(rows.order_by(col(Doubt.disagreement).desc(), col(Doubt.number))).all()


def _find(session: Session, site: str, number: int) -> Doubt:
    if (row := session.get(Doubt, number)) is None or row.site != site:
        raise NotFoundError(f"{site} has no doubted tile {number}.")
    return row
