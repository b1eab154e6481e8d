"""Users. Each chooses their own password, through a link that an admin hands them."""

from fastapi import APIRouter
from sqlmodel import Session, col, select

from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SiteName
from landwatch_contracts.people import LoginLink, NewUser, UserChange, UserInfo, user_id
from landwatch_contracts.resources import Role
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.portal import User
from landwatch_portal.access import AdminOfAll, Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.logins import end_logins, make_link

router = APIRouter(prefix="/api", tags=["users"])


@router.get("/users")
def list_users(_: AdminOfAll, work: Committed) -> list[UserInfo]:
    return list(map(_describe, work.session.exec(select(User).order_by(col(User.id)))))


@router.post("/users", status_code=201)
def add_user(_: AdminOfAll, wanted: NewUser, work: Committed) -> LoginLink:
    """Answers with the invitation."""
    user = User(id=user_id(wanted.name), **wanted.model_dump())
    if not work.insert_once(user):
        raise InputError(f"There is already a user {wanted.name}. Choose another name.")
    return make_link(work.session, user=user.id)


@router.patch("/users/{name}")
def change_user(caller: AdminOfAll, name: str, change: UserChange, work: Committed) -> UserInfo:
    """It holds from the user's next request."""
    user = _other(work.session, name, caller.user)
    if change.rights:
        user.role, user.sites = change.rights.role, change.rights.sites
    if change.disabled is not None:
        user.disabled = change.disabled
    if user.disabled:
        end_logins(work.session, user.id)
    return _describe(user)


@router.post("/users/{name}/invitation", status_code=201)
def invite_again(caller: AdminOfAll, name: str, work: Committed) -> LoginLink:
    """For a forgotten password. The old one, and every login and link, stop working at once."""
    user = _other(work.session, name, caller.user)
    if user.disabled:
        raise InputError(f"{user.name} is disabled. Enable the user first.")
    user.password_hash = None
    end_logins(work.session, user.id)
    return make_link(work.session, user=user.id)


@router.get("/sites/{site}/inspectors")
def list_inspectors(caller: Inspector, site: SiteName, work: Committed) -> list[str]:
    """To whom a finding of this site can be assigned."""
    users = work.session.exec(select(User).where(User.role != Role.UPLOADER, ~col(User.disabled)))
    return sorted({caller.name, *(u.name for u in users if u.sites is None or site in u.sites)})


def _other(session: Session, name: str, own: str | None) -> User:
    if (user := session.get(User, user_id(name))) is None:
        raise NotFoundError(f"There is no user {name}.")
    if user.id == own:
        raise InputError("You could lock yourself out this way. Ask another admin.")
    return user


def _describe(user: User) -> UserInfo:
    return UserInfo(**user.model_dump(), has_password=user.password_hash is not None)
