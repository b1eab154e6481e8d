"""Uploads that say for themselves which files belong together."""

from contextlib import suppress

from pydantic import ValidationError
from sqlmodel import select

from landwatch_contracts.manifest import Manifest
from landwatch_contracts.messages import UploadReceived
from landwatch_ingest.drafts import draft_surveys
from landwatch_ingest.record import record_surveys
from landwatch_platform import keys
from landwatch_platform.errors import NotYetError
from landwatch_platform.tables.bus import Unhandled
from landwatch_platform.tables.ingest import Upload
from landwatch_platform.work import Work

TURN_S = 0.1


def take_upload(message: UploadReceived, work: Work) -> None:
    site = message.site
    work.claim("ingest", site)
    if work.session.get(Upload, message.upload):
        return
    _await_turn(work, message)
    manifest = Manifest.model_validate_json(work.store.get(keys.manifest(site, message.upload)))
    drafts = draft_surveys(work, site, manifest.files, manifest.date, manifest.options)
    surveys = record_surveys(work, site, drafts, message.received_at)
    work.session.add(Upload(id=message.upload, site=site, surveys=surveys))


def _await_turn(work: Work, own: UploadReceived) -> None:
    """A site's uploads are taken as they came, in whatever order the bus delivers them."""
    bodies = select(Unhandled.body).where(Unhandled.subject == own.subject())
    for body in work.session.exec(bodies):
        with suppress(ValidationError):
            other = UploadReceived.model_validate_json(body)
            if other.site == own.site and other.received_at < own.received_at:
                raise NotYetError(TURN_S)
