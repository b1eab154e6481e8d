"""One finding as an inspector sees it: its history, its pictures, and notes from the field."""

import hashlib
import json
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Path, Response, UploadFile
from sqlalchemy import func
from sqlmodel import Session, col, select

from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.resources import Text
from landwatch_contracts.views import Case, Event
from landwatch_platform import keys
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import Note, Review
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import PICTURE, Committed
from landwatch_portal.photos import MEDIA_TYPES, suffix_of
from landwatch_portal.standing import LATEST, STATUS, standing

router = APIRouter(prefix="/api/sites/{site}/findings/{finding}", tags=["findings"])

SYSTEM = "Landwatch"
NOTE_BYTES = 200 << 20


@router.get("/case")
def get_case(_: Inspector, site: SiteName, finding: str, work: Committed) -> Case:
    row, point = _find(work.session, site, finding), func.ST_PointOnSurface(Finding.geometry)
    place = func.ST_X(point).label("lon"), func.ST_Y(point).label("lat")
    outline = func.ST_AsGeoJSON(Finding.geometry).label("geometry")
    wanted = standing(site, STATUS, LATEST.c.assignee, LATEST.c.grounds, *place, outline)
    state = dict(work.session.execute(wanted.where(col(Finding.id) == finding)).one()._mapping)
    state["geometry"] = json.loads(state["geometry"])
    return Case(**row.properties | state, site=site, history=_history(work.session, row))


@router.get("/pictures/{side}", **PICTURE)
def get_picture(
    _: Inspector, site: SiteName, finding: str, side: Literal["before", "after"], work: Committed
) -> Response:
    from landwatch_portal.drawing.evidence import evidence_picture

    jpeg = evidence_picture(work, _find(work.session, site, finding), side)
    return Response(jpeg, media_type="image/jpeg")


@router.post("/notes", status_code=201, max_body_size=NOTE_BYTES)
def add_note(
    caller: Inspector,
    site: SiteName,
    finding: str,
    work: Committed,
    text: Annotated[Text, Form()] = "",
    photos: Annotated[list[UploadFile] | None, File()] = None,
) -> Event:
    """Photos are kept byte for byte, with the time and place that the camera wrote in them."""
    _find(work.session, site, finding)
    if not (text.strip() or photos):
        raise InputError("The note is empty. Write something, or add a photo.")
    names = []
    for photo in photos or ():
        data = photo.file.read()
        names.append(hashlib.sha256(data).hexdigest() + suffix_of(photo.filename or "It", data))
        work.store.put(keys.photo(site, names[-1]), data)
    work.session.add(
        note := Note(finding=finding, text=text.strip(), photos=names, author=caller.name)
    )
    return _noted(note)


@router.get("/photos/{photo}", **PICTURE)
def get_photo(
    _: Inspector, site: SiteName, finding: str, photo: Annotated[str, Path()], work: Committed
) -> Response:
    _find(work.session, site, finding)
    attached = work.session.exec(select(Note.photos).where(Note.finding == finding))
    if not any(photo in names for names in attached):
        raise NotFoundError(f"Finding {finding} has no such photo.")
    return Response(
        work.store.get(keys.photo(site, photo)),
        headers={"Cache-Control": "private, max-age=86400"},
        media_type=MEDIA_TYPES[photo[photo.index(".") :]],
    )


def _find(session: Session, site: str, finding: str) -> Finding:
    if (row := session.get(Finding, finding)) is None or row.site != site:
        raise NotFoundError(f"{site} has no finding {finding}.")
    return row


def _history(session: Session, row: Finding) -> list[Event]:
    events = [Event(what="raised", author=SYSTEM, at=row.created_at)]
    for review in session.exec(select(Review).where(Review.finding == row.id)):
        fields = review.model_dump(include={"author", "assignee", "grounds"})
        events.append(Event(**fields, what=review.status, at=review.created_at, text=review.note))
        if review.number == row.reopened_after:
            events.append(Event(what="grown", author=SYSTEM, at=review.created_at))
    events += map(_noted, session.exec(select(Note).where(Note.finding == row.id)))
    if row.withdrawn_at:
        events.append(Event(what="withdrawn", author=SYSTEM, at=row.withdrawn_at))
    return sorted(events, key=lambda event: event.at)


def _noted(note: Note) -> Event:
    return Event(
        what="note", author=note.author, at=note.created_at, text=note.text, photos=note.photos
    )
