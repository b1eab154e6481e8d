"""Users and logins, as the portal's API takes and gives them."""

import datetime
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from landwatch_contracts.manifest import SiteName
from landwatch_contracts.resources import Role, Text

LEAST_PASSWORD_LENGTH = 12


def check_user(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not {"/", "\\"} & set(name)
    if not (plain and name[:1].isalnum() and len(name) <= 100):
        raise ValueError(
            f"{name!r} cannot name a user. Start with a letter or a digit, leave out slashes, and "
            "keep it within 100 characters"
        )
    return name


def user_id(name: str) -> str:
    """The same for every way of typing one name."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


class Rights(BaseModel):
    role: Role
    sites: list[SiteName] | None = None
    """None for every site, future ones too."""


class NewUser(Rights):
    name: Annotated[str, AfterValidator(check_user)]


class UserChange(BaseModel):
    rights: Rights | None = None
    disabled: bool | None = None


class UserInfo(Rights):
    name: str
    disabled: bool
    has_password: bool
    created_at: datetime.datetime


class Me(Rights):
    name: str
    is_user: bool
    """False for a token."""
    needs_password: bool
    csrf: str | None
    """With a cookie, every request that changes something sends this as `X-CSRF-Token`."""


class Credentials(BaseModel):
    name: Text
    password: Text


class NewPassword(BaseModel):
    current: Text = ""
    password: str = Field(min_length=LEAST_PASSWORD_LENGTH, max_length=1000)


class LinkCode(BaseModel):
    code: Text


class LoginLink(BaseModel):
    path: str
    """To follow the portal's address. It works once."""
    expires_at: datetime.datetime
