"""The portal itself."""

from typing import Any

from fastapi import APIRouter, Request
from sqlmodel import select

from landwatch_portal.access import Anyone
from landwatch_portal.dependencies import Committed

router = APIRouter(tags=["portal"])


@router.get("/health")
def health(work: Committed) -> dict[str, str]:
    """Answers 503 while the database or the object store does not answer."""
    work.session.exec(select(1))
    work.store.etag("health")
    return {"status": "ok"}


@router.get("/api/openapi.json")
def openapi(_: Anyone, request: Request) -> dict[str, Any]:
    return dict(request.app.openapi())
