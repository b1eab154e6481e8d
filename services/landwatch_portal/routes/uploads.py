"""An upload is its files, each under its SHA-256, and then a manifest that lists them."""

from typing import TypeVar

from fastapi import APIRouter, Request
from pydantic import BaseModel, ValidationError
from sqlmodel import col, select
from starlette.concurrency import run_in_threadpool

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import content_id
from landwatch_contracts.manifest import FileSet, Manifest, Sha256, SiteName
from landwatch_contracts.messages import UploadReceived
from landwatch_contracts.resources import UploadInfo
from landwatch_geo import limits
from landwatch_geo.options import ImageryOptions
from landwatch_platform import keys
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ingest import Survey, Upload
from landwatch_platform.work import Work
from landwatch_portal.access import Uploader
from landwatch_portal.dependencies import Committed, Scratch, receive_file
from landwatch_portal.flight_dates import check_flight_date
from landwatch_portal.progress import Progress
from landwatch_portal.transfers import NewTransfer, TransferInfo, advance

router = APIRouter(prefix="/api/sites/{site}", tags=["uploads"])
Options = TypeVar("Options", bound=BaseModel)


@router.head("/sources/{sha256}", status_code=204)
def has_source(_: Uploader, site: SiteName, sha256: Sha256, work: Committed) -> None:
    if not work.store.etag(keys.source(site, sha256)):
        raise NotFoundError("No such file has been sent.")


@router.put("/sources/{sha256}", status_code=204, max_body_size=limits.UPLOAD_BYTES + 1)
async def put_source(
    _: Uploader, site: SiteName, sha256: Sha256, request: Request, work: Committed, scratch: Scratch
) -> None:
    """The body is the file."""
    if await receive_file(request, scratch / "body", limits.UPLOAD_BYTES) != sha256:
        raise InputError("The file does not have that SHA-256. If it was changing, send it again.")
    await run_in_threadpool(work.store.put_file, keys.source(site, sha256), scratch / "body")


@router.post("/transfers")
def advance_transfer(
    caller: Uploader, site: SiteName, file: NewTransfer, request: Request
) -> TransferInfo:
    """Sends a file straight to the object store. PUT the parts that the answer lists, and ask again
    until it gives the `sha256`. After an interruption, start the same way.
    """
    return advance(request.app.state.backends, site, str(caller.user or caller.token), file)


@router.post("/uploads", status_code=202)
def post_upload(_: Uploader, site: SiteName, manifest: Manifest, work: Committed) -> UploadInfo:
    """The same manifest again changes nothing, but what was refused is checked again."""
    check_flight_date(manifest.date)
    options = checked_options(work, site, manifest, ImageryOptions)
    given = options.model_dump(mode="json", exclude_defaults=True)
    manifest = manifest.model_copy(update={"options": given})
    upload = manifest.id(site)
    while (taken := work.session.get(Upload, upload)) and _was_refused(work, taken):
        upload = content_id(upload)
    if taken is None:
        work.store.put(keys.manifest(site, upload), manifest.model_dump_json().encode())
        work.publish(UploadReceived(site=site, upload=upload, received_at=now()))
    return _describe(work, site, upload)


@router.get("/uploads/{upload}")
def get_upload(_: Uploader, site: SiteName, upload: str, work: Committed) -> UploadInfo:
    info = _describe(work, site, upload)
    if not (info.surveys or (upload.isalnum() and work.store.etag(keys.manifest(site, upload)))):
        raise NotFoundError(f"{site} has no upload {upload}.")
    return info


def checked_options(work: Work, site: str, given: FileSet, model: type[Options]) -> Options:
    """Also checks that the files are all there."""
    if len(given.files) > 4 * limits.SURVEY_FILES:  # Each image may have sidecars.
        raise InputError(f"{len(given.files):,} files are too many. Export larger tiles.")
    for file in given.files:
        if not work.store.etag(keys.source(site, file.sha256)):
            raise InputError(f"{file.name} has not been sent. Put it under its SHA-256 first.")
    try:
        return model.model_validate(given.options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"The option {fault['loc'][0]} is not valid: {fault['msg']}.") from None


def _was_refused(work: Work, upload: Upload) -> bool:
    errors = select(Survey.error).where(col(Survey.id).in_(upload.surveys))
    return any(work.session.exec(errors))


def _describe(work: Work, site: str, upload: str) -> UploadInfo:
    if (row := work.session.get(Upload, upload)) and row.site == site:
        progress = Progress(work.session, site)
        return UploadInfo(id=upload, site=site, surveys=list(map(progress.survey, row.surveys)))
    lost = select(DeadLetter.cause).where(DeadLetter.site == site, DeadLetter.upload == upload)
    return UploadInfo(id=upload, site=site, surveys=[], error=work.session.exec(lost).first())
