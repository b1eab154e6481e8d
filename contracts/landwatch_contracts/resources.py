"""What the portal's HTTP API takes and gives."""

import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from landwatch_contracts.enums import EntryResult, LayerKind, Status, Verdict
from landwatch_contracts.manifest import SiteName, SourceFile

Text = Annotated[str, Field(max_length=4000, pattern=r"^[^\x00]*$")]


class Role(StrEnum):
    UPLOADER = "uploader"
    INSPECTOR = "inspector"
    ADMIN = "admin"


class SurveyState(StrEnum):
    PREPROCESSING = "preprocessing"
    MAPPING = "mapping"
    COMPARING = "comparing"
    AUDITING = "auditing"
    DONE = "done"
    FAILED = "failed"
    HELD = "held"
    """Sound itself, but waiting for a failure elsewhere in the site to be put right."""
    WITHDRAWN = "withdrawn"
    REPLACED = "replaced"
    """By a later revision."""

    @property
    def is_moving(self) -> bool:
        return self in (self.PREPROCESSING, self.MAPPING, self.COMPARING, self.AUDITING)


class SurveyInfo(BaseModel):
    id: str
    site: str
    name: str
    date: datetime.date | None
    revision: int
    received_at: datetime.datetime
    files: list[SourceFile]
    state: SurveyState
    error: str | None = None
    blocks: int = 0
    blocks_done: int = 0
    quality: dict[str, Any] | None = None
    alignment: dict[str, Any] | None = None
    has_cog: bool = False


class UploadInfo(BaseModel):
    id: str
    site: str
    surveys: list[SurveyInfo]
    """Empty until the files have been checked."""
    error: str | None = None
    """Why they could not be checked."""


class SiteInfo(BaseModel):
    name: str
    model: str | None
    settled: bool
    """Whether the findings reflect every survey, correction, layer and model so far."""
    error: str | None
    """What keeps the site from settling."""
    findings: dict[Verdict, int]
    notes: list[str]


class SurveyCorrection(BaseModel):
    date: datetime.date | None = None
    withdrawn: bool | None = None


class LayerInfo(BaseModel):
    kind: LayerKind
    number: int
    version: str
    name: str
    features: int
    description: str
    author: str
    created_at: datetime.datetime


class Grounds(StrEnum):
    """Why a finding is dismissed. Only the first two say that the model was wrong."""

    NOT_THERE = "not_there"
    UNCHANGED = "unchanged"
    PERMITTED = "permitted"
    OTHER = "other"


class NewReview(BaseModel):
    status: Literal[
        Status.OPEN, Status.ASSIGNED, Status.CONFIRMED, Status.DISMISSED, Status.RESOLVED
    ]
    assignee: Text | None = None
    note: Text | None = None
    grounds: Grounds | None = None


class ReviewInfo(NewReview):
    author: str
    created_at: datetime.datetime


class EntryInfo(BaseModel):
    register_id: str
    result: EntryResult
    iou: float | None
    survey: str | None
    date: datetime.date | None


class NewToken(BaseModel):
    name: Text
    role: Role
    sites: list[SiteName] | None = None
    """None for every site."""


class TokenInfo(NewToken):
    id: str
    token: str | None = None
    """Given once, when it is made."""


class ModelInfo(BaseModel):
    id: str
    name: str
    resolution_m: float
    author: str
    created_at: datetime.datetime


class NewAssignment(BaseModel):
    model: Text
    force: bool = False
    """Assign it whatever its score."""


class AssignmentInfo(BaseModel):
    model: str
    previous_model: str | None
    score: float | None
    previous_score: float | None
    author: str
    created_at: datetime.datetime


class DeadLetterInfo(BaseModel):
    id: str
    consumer: str
    site: str | None
    survey: str | None
    cause: str
    created_at: datetime.datetime
