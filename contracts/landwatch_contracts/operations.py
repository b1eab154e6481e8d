"""What the API tells operators and uploaders of the machinery."""

import datetime

from pydantic import BaseModel, Field

from landwatch_contracts.routes import Service


class QueueInfo(BaseModel):
    consumer: str
    service: Service
    event: str
    waiting: int
    in_hand: int = Field(description="With a worker, or put off until its turn or its next try.")
    oldest_s: float | None
    dead_letters: int


class QueuesInfo(BaseModel):
    queues: list[QueueInfo]
    outbox: int = Field(description="Messages that are committed, and not yet on the bus.")


class UploadCredentials(BaseModel):
    """S3 keys that can add objects under `prefix`, list them, and do nothing else."""

    endpoint: str
    region: str
    bucket: str
    prefix: str
    access_key: str
    secret_key: str
    session_token: str
    expires_at: datetime.datetime
