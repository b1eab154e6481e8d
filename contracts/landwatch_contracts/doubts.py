"""What passes between training and the portal."""

import base64
import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

DOUBTS_FILE = "doubts.json"
JPEG_URL = "data:image/jpeg;base64,"


def _jpeg_in(url: object) -> bytes:
    if not (isinstance(url, str) and url.startswith(JPEG_URL)):
        raise ValueError("Give a JPEG as a data URL")
    return base64.b64decode(url.removeprefix(JPEG_URL), validate=True)


class DoubtedTile(BaseModel):
    tile: str = Field(max_length=1000, pattern=r"^[^\x00-\x1f]+$")
    disagreement: float = Field(ge=0, le=1)
    picture: Annotated[bytes, BeforeValidator(_jpeg_in)]
    """Given as a data URL."""


class Doubts(BaseModel):
    """The file that `refine` writes beside its review page."""

    format: Literal[1] = 1
    tiles: list[DoubtedTile] = Field(min_length=1, max_length=1000)


class Choice(BaseModel):
    dropped: bool


class DoubtInfo(BaseModel):
    number: int
    tile: str
    disagreement: float
    dropped: bool | None
    author: str | None
    decided_at: datetime.datetime | None


class ExampleCounts(BaseModel):
    """The findings that teach something."""

    confirmed: int
    dismissed: int
