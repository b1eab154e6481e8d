"""The two HTML pages. Neither holds any data: their scripts fetch it from the API."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from landwatch_portal.access import Anyone
from landwatch_portal.assets import STATIC

router = APIRouter(include_in_schema=False)


@router.get("/")
def portal() -> FileResponse:
    """To a stranger this is the login page."""
    return FileResponse(STATIC / "index.html")


@router.get("/docs")
def api_docs(_: Anyone) -> FileResponse:
    return FileResponse(STATIC / "docs.html")
