"""Logging in and out, and one's own password."""

from fastapi import APIRouter, Request, Response
from sqlmodel import Session

from landwatch_contracts.errors import InputError
from landwatch_contracts.people import Credentials, LinkCode, LoginLink, Me, NewPassword, user_id
from landwatch_platform.tables.portal import Login, User
from landwatch_platform.tokens import hash_token
from landwatch_portal import logins
from landwatch_portal.access import Anyone, Caller
from landwatch_portal.authentication import caller_of, holder_of
from landwatch_portal.dependencies import Committed
from landwatch_portal.errors import ForbiddenError, StrangerError
from landwatch_portal.passwords import check_password, hash_password

router = APIRouter(prefix="/api", tags=["login"], max_body_size=64 << 10)


@router.post("/login")
def log_in(given: Credentials, request: Request, response: Response, work: Committed) -> Me:
    """Sets the cookie."""
    if caller := caller_of(_check(request, given.name, given.password)):
        cookie = logins.set_cookie(work.session, request, response, caller.user, None)
        return _describe(work.session, caller, cookie)
    raise StrangerError("The name or the password is wrong.")


@router.post("/login/link")
def follow_link(given: LinkCode, request: Request, response: Response, work: Committed) -> Me:
    """Exchanges a link's code for the cookie."""
    link = logins.take_link(work.session, given.code)
    if caller := holder_of(work.session, link) if link else None:
        cookie = logins.set_cookie(work.session, request, response, caller.user, caller.token)
        return _describe(work.session, caller, cookie)
    raise StrangerError("This link has been used, or is too old. Ask for a new one.")


@router.post("/login-links", status_code=201)
def make_link(caller: Anyone, work: Committed) -> LoginLink:
    """A link that logs a browser in with the rights of this request's token."""
    if caller.cookie:  # It could otherwise prolong itself for ever.
        raise ForbiddenError("Only a bearer token can make a link. Run `landwatch login`.")
    return logins.make_link(work.session, token=caller.token)


@router.post("/logout", status_code=204)
def log_out(caller: Anyone, response: Response, work: Committed) -> None:
    if caller.cookie and (login := work.session.get(Login, hash_token(caller.cookie))):
        work.session.delete(login)
    response.delete_cookie(logins.COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'


@router.get("/me")
def get_me(caller: Anyone, work: Committed) -> Me:
    return _describe(work.session, caller, caller.cookie)


@router.put("/me/password")
def set_password(
    caller: Anyone, given: NewPassword, request: Request, response: Response, work: Committed
) -> Me:
    """Logs the user out everywhere else."""
    if caller.user is None:
        raise InputError("A token has no password. Add a user under People.")
    user = work.session.get_one(User, caller.user)
    if user.password_hash and not _check(request, user.name, given.current):
        raise InputError("The current password is wrong.")
    if user_id(given.password) == user.id or len(set(given.password)) < 5:
        raise InputError("That password is easy to guess. Try a few unrelated words.")
    user.password_hash = hash_password(given.password)
    logins.end_logins(work.session, user.id)
    cookie = logins.set_cookie(work.session, request, response, user.id, None)
    return _describe(work.session, caller, cookie)


def _check(request: Request, name: str, password: str) -> User | None:
    address = request.client.host if request.client else ""
    return check_password(request.app.state.backends, name, password, address)


def _describe(session: Session, caller: Caller, cookie: str | None) -> Me:
    user = session.get(User, caller.user) if caller.user else None
    return Me(
        name=caller.name,
        role=caller.role,
        sites=caller.sites,
        is_user=user is not None,
        needs_password=user is not None and user.password_hash is None,
        csrf=logins.csrf_token(cookie) if cookie else None,
    )
