"""Cookies and one-time links. Only their hashes are kept, and each ends with its user or token."""

import datetime
import secrets

from fastapi import Request, Response
from sqlalchemy import delete
from sqlmodel import Session, col

from landwatch_contracts.people import LoginLink
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Login
from landwatch_platform.tokens import hash_token

COOKIE = "landwatch"
COOKIE_LIFE = datetime.timedelta(days=7)
LINK_LIFE = datetime.timedelta(hours=12)
INVITATION_LIFE = datetime.timedelta(days=7)


def set_cookie(
    session: Session, request: Request, response: Response, user: str | None, token: str | None
) -> str:
    secret, _ = _store(session, user, token, COOKIE_LIFE, is_link=False)
    # Behind a proxy that is not trusted, only the browser can say that it used HTTPS.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    life_s = int(COOKIE_LIFE.total_seconds())
    response.set_cookie(COOKIE, secret, life_s, secure=secure, httponly=True, samesite="lax")
    return secret


def make_link(session: Session, *, user: str | None = None, token: str | None = None) -> LoginLink:
    """The code follows a `#`, so it reaches no log and no link checker uses it up."""
    life = INVITATION_LIFE if user else LINK_LIFE
    code, expires_at = _store(session, user, token, life, is_link=True)
    return LoginLink(path=f"/#/login/{code}", expires_at=expires_at)


def take_link(session: Session, code: str) -> Login | None:
    login = session.get(Login, hash_token(code), with_for_update=True)
    if login is None or not login.is_link or login.expires_at < now():
        return None
    session.delete(login)
    return login


def end_logins(session: Session, user: str) -> None:
    session.execute(delete(Login).where(col(Login.user) == user))


def csrf_token(cookie: str) -> str:
    """Another site can make a browser send the cookie, but cannot work this out."""
    return hash_token(f"csrf {cookie}")


def _store(
    session: Session, user: str | None, token: str | None, life: datetime.timedelta, is_link: bool
) -> tuple[str, datetime.datetime]:
    session.execute(delete(Login).where(col(Login.expires_at) < now()))
    secret, expires_at = secrets.token_urlsafe(32), now() + life
    session.add(
        Login(
            sha256=hash_token(secret),
            user=user,
            token=token,
            is_link=is_link,
            expires_at=expires_at,
        )
    )
    return secret, expires_at
