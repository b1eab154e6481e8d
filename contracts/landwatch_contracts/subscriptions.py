"""Who is told of which findings, and how it went: the API's side of alerts."""

import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from landwatch_contracts.enums import Kind, Verdict
from landwatch_contracts.manifest import SiteName


def _without_height(position: object) -> object:
    return position[:2] if isinstance(position, list) else position


_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
_Longitude = Annotated[float, Field(ge=-180, le=180)]
_Latitude = Annotated[float, Field(ge=-90, le=90)]
_Position = Annotated[tuple[_Longitude, _Latitude], BeforeValidator(_without_height)]
_Rings = Annotated[list[Annotated[list[_Position], Field(min_length=4)]], Field(min_length=1)]


class Polygon(BaseModel):
    type: Literal["Polygon"]
    coordinates: _Rings


class MultiPolygon(BaseModel):
    type: Literal["MultiPolygon"]
    coordinates: list[_Rings] = Field(min_length=1)


class Channel(StrEnum):
    WEBHOOK = "webhook"
    EMAIL = "email"
    APPRISE = "apprise"


class Interest(BaseModel):
    """The findings that a subscriber hears of: those that fit every field."""

    name: Annotated[str, Field(max_length=200, pattern=_ONE_LINE)] | None = None
    """What to call it in lists, which do not show a URL's secret parts."""
    site: SiteName | None = None
    """None for every site, future ones too."""
    area: Annotated[Polygon | MultiPolygon, Field(discriminator="type")] | None = None
    """A jurisdiction, as GeoJSON. A finding that touches it is in it."""
    verdicts: list[Verdict] = Field([Verdict.ILLEGAL, Verdict.INSPECT], min_length=1)
    kinds: Annotated[list[Kind], Field(min_length=1)] | None = None
    """None for every kind."""


class Receiver(BaseModel):
    url: str = Field(max_length=4000, pattern=_ONE_LINE)
    """`https://…` for a webhook, `mailto:ADDRESS` for e-mail, or an Apprise URL."""


class NewSubscription(Interest, Receiver):
    pass


class Ending(Receiver):
    site: SiteName | None = None
    """None ends all the URL's subscriptions."""


class SubscriptionInfo(Interest):
    id: str
    channel: Channel
    receiver: str
    """The URL, without whatever could be a credential."""
    author: str
    created_at: datetime.datetime
    pending: int = 0
    """Deliveries that have not arrived yet."""
    last_outcome: str | None = None
    secret: str | None = None
    """Verifies a webhook's signature. It is given only in answer to subscribing."""


class DeliveryInfo(BaseModel):
    id: str
    site: str | None
    """None for a test."""
    state: Literal["pending", "delivered", "abandoned"]
    findings: list[str]
    tries: int
    log: list[dict[str, str]]
    """The latest tries, each with `at` and `outcome`."""
    created_at: datetime.datetime
    due_at: datetime.datetime
