"""The one table from exceptions to HTTP statuses."""

from fastapi.exceptions import RequestValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_platform.errors import NotFoundError, is_outage


class StrangerError(LandwatchError):
    """The request has no valid token or cookie."""


class ForbiddenError(LandwatchError):
    """The caller's role or sites do not reach this far."""


class TooManyTriesError(LandwatchError):
    """A password has been guessed at too often."""


STATUSES = {
    TooManyTriesError: 429,
    StrangerError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    InputError: 422,
}


class Failures:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            if scope["type"] != "http" or (response := _response_to(error)) is None:
                raise
            await response(scope, receive, send)


def _response_to(error: Exception) -> JSONResponse | None:
    if is_outage(error):
        detail = "The database or the object store does not answer. Try again shortly."
        return JSONResponse({"detail": detail}, 503, {"Retry-After": "2"})
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            return JSONResponse({"detail": str(error)}, status, headers)
    return None


async def refuse_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """Without the input, which may be a password, or a value that JSON cannot hold."""
    faults = [
        {
            "loc": list(map(_printable, fault["loc"])),
            "msg": _printable(fault["msg"]),
            "type": fault["type"],
        }
        for fault in error.errors()
    ]
    return JSONResponse({"detail": faults}, 422)


def _printable(text: object) -> str:
    return str(text).encode(errors="replace").decode()
