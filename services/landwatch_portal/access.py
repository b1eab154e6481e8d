"""Who is asking, and the rule that each route states for what they may do."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from sqlmodel import col, select
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from landwatch_contracts.resources import Role
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.portal import Token
from landwatch_platform.tokens import hash_token
from landwatch_platform.work import Backends
from landwatch_portal.errors import ForbiddenError, StrangerError

PUBLIC_PATHS = {"/health"}


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role
    sites: list[str] | None

    def reaches(self, site: str | None) -> bool:
        """No site stands for all of them."""
        return self.sites is None or site in self.sites

    def require(self, site: str | None) -> None:
        if not self.reaches(site):
            wanted = "every site" if site is None else f"the site {site}"
            raise ForbiddenError(f"This token is not for {wanted}. Ask an admin for one that is.")


class Authentication:
    """Turns strangers away before any route is matched or any body is read."""

    def __init__(self, app: ASGIApp, backends: Backends) -> None:
        self._app, self._backends = app, backends

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and scope["path"] not in PUBLIC_PATHS:
            header = Headers(scope=scope).get("authorization", "")
            scope["user"] = await run_in_threadpool(self._identify, header)
            if "\0" in scope["path"]:  # No row can have it, and PostGIS refuses even to look.
                raise NotFoundError("No name has a NUL in it.")
        await self._app(scope, receive, send)

    def _identify(self, header: str) -> Caller:
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "bearer":
            valid = Token.sha256 == hash_token(token.strip()), col(Token.revoked_at).is_(None)
            with self._backends.work() as work:
                if row := work.session.exec(select(Token).where(*valid)).first():
                    return Caller(row.name, Role(row.role), row.sites)
        raise StrangerError("The token is missing, unknown or revoked. Check LANDWATCH_TOKEN.")


@dataclass(frozen=True)
class Rule:
    """Admits admins and `roles`, for the site in the path if there is one."""

    roles: tuple[Role, ...] = ()
    every_site: bool = False

    async def __call__(
        self, request: Request, _: Annotated[object, Depends(HTTPBearer())]
    ) -> Caller:
        caller: Caller = request.user
        if caller.role not in (Role.ADMIN, *self.roles):
            needed = " or ".join((*self.roles, Role.ADMIN))
            raise ForbiddenError(f"This needs an {needed} token, and yours is an {caller.role}'s.")
        if self.every_site or "site" in request.path_params:
            caller.require(None if self.every_site else request.path_params["site"])
        return caller


Anyone = Annotated[Caller, Depends(Rule((Role.UPLOADER, Role.INSPECTOR)))]
Uploader = Annotated[Caller, Depends(Rule((Role.UPLOADER,)))]
Inspector = Annotated[Caller, Depends(Rule((Role.INSPECTOR,)))]
Admin = Annotated[Caller, Depends(Rule())]
AdminOfAll = Annotated[Caller, Depends(Rule(every_site=True))]
