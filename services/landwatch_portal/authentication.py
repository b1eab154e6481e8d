"""Finds out who is asking, and turns strangers away before any route is matched or body read."""

import base64
import hmac

from sqlmodel import Session, select
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from landwatch_contracts.errors import InputError
from landwatch_contracts.resources import Role
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Login, Token, User
from landwatch_platform.tokens import hash_token
from landwatch_platform.work import Backends
from landwatch_portal.access import Caller
from landwatch_portal.errors import ForbiddenError, StrangerError
from landwatch_portal.logins import COOKIE, csrf_token

PUBLIC_PATHS = {"/", "/health", "/api/login", "/api/login/link"}
"""The login page, what it posts to, and the health check."""
ASSETS = "/assets/"
"""The pages' code, which the login page needs too. It holds no data."""
READING = ("GET", "HEAD")


class Authentication:
    def __init__(self, app: ASGIApp, backends: Backends) -> None:
        self._app, self._backends = app, backends

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            request = Request(scope)
            sender = request.headers.get("sec-fetch-site", "same-origin")
            if request.method not in READING and sender != "same-origin":
                raise ForbiddenError("Another site sent this request. Use the portal's own pages.")
            if scope["path"] not in PUBLIC_PATHS and not scope["path"].startswith(ASSETS):
                scope["user"] = await run_in_threadpool(self._identify, request)
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise InputError("No name has a NUL in it.")  # PostGIS refuses even to look.
        await self._app(scope, receive, send)

    def _identify(self, request: Request) -> Caller:
        with self._backends.work() as work:
            if (token := _token_in(request)) is not None:
                known = select(Token).where(Token.sha256 == hash_token(token))
                if caller := caller_of(work.session.exec(known).first()):
                    return caller
                raise StrangerError("The token is unknown or revoked. Check LANDWATCH_TOKEN.")
            cookie = request.cookies.get(COOKIE, "")
            login = work.session.get(Login, hash_token(cookie)) if cookie else None
            is_valid = login and not login.is_link and login.expires_at > now()
            caller = holder_of(work.session, login, cookie) if login and is_valid else None
        if caller is None:
            raise StrangerError("Log in, or send a bearer token.")
        proof = request.headers.get("x-csrf-token", "").encode()
        if not (
            request.method in READING or hmac.compare_digest(proof, csrf_token(cookie).encode())
        ):
            raise ForbiddenError("The request lacks its X-CSRF-Token. Load the page again.")
        return caller


def holder_of(session: Session, login: Login, cookie: str | None = None) -> Caller | None:
    row = session.get(User, login.user) if login.user else session.get(Token, login.token)
    return caller_of(row, cookie)


def caller_of(row: User | Token | None, cookie: str | None = None) -> Caller | None:
    if isinstance(row, User) and not row.disabled:
        return Caller(row.name, Role(row.role), row.sites, user=row.id, cookie=cookie)
    if isinstance(row, Token) and not row.revoked_at:
        return Caller(row.name, Role(row.role), row.sites, token=row.id, cookie=cookie)
    return None


def _token_in(request: Request) -> str | None:
    """GIS programs send it as a Basic password. Browsers resend those, so they may only read."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    if scheme.lower() == "basic" and request.method in READING and COOKIE not in request.cookies:
        try:
            return base64.b64decode(value).decode().partition(":")[2]
        except ValueError:
            return ""
    return None
