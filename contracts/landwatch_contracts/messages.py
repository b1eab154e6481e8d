"""What travels on the bus: ids and object keys, never pixels.

Within a version, fields are only added, with a default, and readers ignore those they do not know.
Any other change is a new version, with new subjects.
"""

import datetime
from typing import ClassVar
from urllib.parse import unquote_plus

from pydantic import BaseModel, Field

from landwatch_contracts.enums import LayerKind

VERSION = 1


class Message(BaseModel, frozen=True):
    event: ClassVar[str]

    @classmethod
    def subject(cls) -> str:
        return f"landwatch.v{VERSION}.{cls.event}"


class S3Object(BaseModel, frozen=True):
    key: str = Field(description="Form-encoded.")
    eTag: str = ""


class S3Entity(BaseModel, frozen=True):
    object: S3Object


class S3Record(BaseModel, frozen=True):
    s3: S3Entity


class ObjectCreated(Message, frozen=True):
    """Something was put under `uploads/`. This is the object store's own notification."""

    event = "object.created"
    Records: list[S3Record]

    @property
    def keys(self) -> list[str]:
        return [unquote_plus(record.s3.object.key) for record in self.Records]


class SiteMessage(Message, frozen=True):
    site: str


class FileArrived(SiteMessage, frozen=True):
    """A loose object is safe among the sources, and waits for the site to fall quiet."""

    event = "file.arrived"


class UploadReceived(SiteMessage, frozen=True):
    """A manifest was written, after all the files that it lists."""

    event = "upload.received"
    upload: str
    received_at: datetime.datetime


class SurveyIngested(SiteMessage, frozen=True):
    """A survey passed its checks, and is not yet mapped as its site now requires."""

    event = "survey.ingested"
    survey: str


class MappingMessage(SiteMessage, frozen=True):
    survey: str
    model: str
    mapping: str = Field(description="Names one survey, on one grid, as read by one model.")


class BlockReady(MappingMessage, frozen=True):
    """A block's image is stored, aligned and with its halo."""

    event = "block.ready"
    block: str


class BlockSegmented(MappingMessage, frozen=True):
    """A block's land cover is stored."""

    event = "block.segmented"
    block: str


class SurveyMapped(MappingMessage, frozen=True):
    """Every block of a survey has its footprints."""

    event = "survey.mapped"


class SurveyCompared(SiteMessage, frozen=True):
    """Each of a site's surveys has been compared with those before it."""

    event = "survey.compared"


class SiteChanged(SiteMessage, frozen=True):
    """A survey was revised, corrected or failed, a finding reopened, or a model assigned."""

    event = "site.changed"


class LayerUpdated(SiteMessage, frozen=True):
    """The authority supplied a new version of a layer."""

    event = "layer.updated"
    kind: LayerKind
    number: int


class FindingsRaised(SiteMessage, frozen=True):
    """Findings are new, have grown or worsened, or were withdrawn."""

    event = "findings.raised"
    alert: str
