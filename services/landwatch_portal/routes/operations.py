"""The queues, and S3 keys for uploaders."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from landwatch_contracts.manifest import SiteName
from landwatch_contracts.operations import QueuesInfo, UploadCredentials
from landwatch_platform.queues import read_queues
from landwatch_platform.upload_credentials import issue_credentials
from landwatch_portal.access import Admin, Uploader

router = APIRouter(prefix="/api", tags=["operations"])
Hours = Annotated[int, Query(ge=1, le=24 * 7)]


@router.get("/queues")
def get_queues(_: Admin, request: Request) -> QueuesInfo:
    return read_queues(request.app.state.backends)


@router.post("/sites/{site}/credentials")
def post_credentials(
    _: Uploader, site: SiteName, request: Request, hours: Hours = 12
) -> UploadCredentials:
    """They hold until they expire, even if the token that asked for them is revoked."""
    return issue_credentials(request.app.state.backends.settings, site, hours)
