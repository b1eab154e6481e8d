"""The rule that each route states for who may use it."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from landwatch_contracts.resources import Role
from landwatch_portal.errors import ForbiddenError


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role
    sites: list[str] | None
    user: str | None = None
    token: str | None = None
    """The id of whichever of the two this is."""
    cookie: str | None = field(default=None, repr=False)

    def reaches(self, site: str | None) -> bool:
        """No site stands for all of them."""
        return self.sites is None or site in self.sites

    def require(self, site: str | None) -> None:
        if not self.reaches(site):
            wanted = "every site" if site is None else f"the site {site}"
            raise ForbiddenError(f"{self.name} has no rights to {wanted}. Ask an admin for them.")


@dataclass(frozen=True)
class Rule:
    """Admits admins and `roles`, for the site in the path if there is one."""

    roles: tuple[Role, ...] = ()
    every_site: bool = False

    async def __call__(
        self, request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
    ) -> Caller:
        caller: Caller = request.user
        if caller.role not in (Role.ADMIN, *self.roles):
            needed = " or ".join((*self.roles, Role.ADMIN))
            raise ForbiddenError(f"This needs an {needed}, and you are an {caller.role}.")
        if self.every_site or "site" in request.path_params:
            caller.require(None if self.every_site else request.path_params["site"])
        return caller


Anyone = Annotated[Caller, Depends(Rule((Role.UPLOADER, Role.INSPECTOR)))]
Uploader = Annotated[Caller, Depends(Rule((Role.UPLOADER,)))]
Inspector = Annotated[Caller, Depends(Rule((Role.INSPECTOR,)))]
Admin = Annotated[Caller, Depends(Rule())]
AdminOfAll = Annotated[Caller, Depends(Rule(every_site=True))]
