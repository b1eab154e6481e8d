"""Passwords: their hashes, and the limit on how often one may be guessed."""

import datetime
import functools
import secrets
import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import delete
from sqlmodel import col, select

from landwatch_contracts.people import user_id
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import LoginAttempt, User
from landwatch_platform.tokens import hash_token
from landwatch_platform.work import Backends
from landwatch_portal.errors import TooManyTriesError

WINDOW = datetime.timedelta(minutes=15)
MOST_TRIES = 5
"""For one name from one address. A stranger elsewhere cannot lock the user out with these."""
MOST_TRIES_BY_NAME = 50
MOST_TRIES_BY_ADDRESS = 50

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # Each hash takes 64 MiB.


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(unicodedata.normalize("NFKC", password))


def check_password(backends: Backends, name: str, password: str, address: str) -> User | None:
    """An unknown name takes as long as a wrong password, and counts as one.

    The try is committed before the check, so that guesses sent at once are all counted, by every
    copy of the portal.
    """
    name_sha256 = hash_token(user_id(name))
    own = col(LoginAttempt.name_sha256) == name_sha256, col(LoginAttempt.address) == address
    with backends.work() as work:
        work.lock("login attempts")
        work.session.execute(
            delete(LoginAttempt).where(col(LoginAttempt.created_at) < now() - WINDOW)
        )
        tries = work.session.exec(select(*own).where(own[0] | own[1])).all()
        if (
            sum(by_name and by_address for by_name, by_address in tries) >= MOST_TRIES
            or sum(by_name for by_name, _ in tries) >= MOST_TRIES_BY_NAME
            or sum(by_address for _, by_address in tries) >= MOST_TRIES_BY_ADDRESS
        ):
            raise TooManyTriesError("Too many wrong passwords. Try again in 15 minutes.")
        work.session.add(LoginAttempt(name_sha256=name_sha256, address=address))
        user = work.session.get(User, user_id(name))
    if (
        not _matches((user and user.password_hash) or _decoy(), password)
        or not user
        or user.disabled
    ):
        return None
    with backends.work() as work:
        work.session.execute(delete(LoginAttempt).where(*own))
    return user


def _matches(password_hash: str, password: str) -> bool:
    try:
        with _hashing:
            return _hasher.verify(password_hash, unicodedata.normalize("NFKC", password))
    except VerifyMismatchError:
        return False


@functools.cache
def _decoy() -> str:
    return hash_password(secrets.token_hex())
