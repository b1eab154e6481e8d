"""A service's configuration, from `LANDWATCH_*` variables."""

import tempfile
from pathlib import Path
from typing import Annotated, Self

from pydantic import AnyUrl, Field, Secret, SecretStr, UrlConstraints, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from landwatch_contracts.errors import InputError

PREFIX = "LANDWATCH_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    database_url: SecretStr
    nats_url: SecretStr
    s3_url: str
    s3_public_url: str | None = None
    """The store as browsers reach it, to upload. By default `s3_url`."""
    s3_access_key: str
    s3_secret_key: SecretStr
    s3_bucket: str = "landwatch"
    s3_region: str = "us-east-1"
    s3_event_arn: str | None = None
    """The store's target for bucket events. Without one, only the sweep finds loose objects."""
    sts_url: str | None = None
    """The token service that gives uploaders their keys. By default the store itself."""
    sts_role_arn: str | None = None
    nats_replicas: int = Field(1, ge=1, le=5)
    admin_token: SecretStr | None = Field(None, min_length=24)
    """The first admin's token. Bootstrap stores its hash."""

    host: str = "127.0.0.1"
    port: int = 8000
    trusted_proxies: str = "127.0.0.1"
    """The addresses or networks, parted by commas, whose `X-Forwarded-*` the portal believes."""
    monitor_port: int | None = Field(None, ge=0, le=65535)
    """For metrics and probes. With 0, any free port is taken, and logged."""
    scratch: Path = Field(default_factory=lambda: Path(tempfile.gettempdir()))
    lanes: int | None = Field(None, ge=1)
    """How many blocks a segment or classify process works on at once. By default, one a core."""
    blocks_in_flight: int = Field(16, ge=1)
    """How many of one survey's blocks may be on the bus. It bounds how many lanes share them."""
    large_survey_km2: float = Field(2, gt=0)
    imagery_days: float | None = Field(None, gt=0)
    """How long originals that are not evidence are kept. By default, for ever."""
    tidy_s: float = Field(3600, gt=0)

    longest_job_s: float = Field(6 * 3600, gt=0)
    """A worker that spends longer on one try counts as hung, and ends itself."""
    ack_wait_s: float = Field(15, gt=0)
    """How long a worker may be silent before its message goes to another."""
    max_tries: int = Field(5, ge=1)
    retry_s: float = Field(1, gt=0)
    """The pause after a first failure. It doubles with each further one."""
    quiet_s: float = Field(2, ge=0)
    """How long a site must receive no loose object before those it has are grouped."""
    sweep_s: float = Field(30, gt=0)
    public_url: str = "http://127.0.0.1:8000"
    """The portal as people reach it, for the links in alerts."""
    smtp_url: (
        Secret[Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"])]] | None
    ) = None
    smtp_from: str | None = None
    webhook_timeout_s: float = Field(10, gt=0)
    webhook_patience_h: float = Field(72, gt=0)
    """How long a delivery is tried before it is abandoned."""

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()  # type: ignore[call-arg]
        except ValidationError as error:
            faults = (f"{PREFIX}{str(f['loc'][0]).upper()}: {f['msg']}" for f in error.errors())
            raise InputError(
                f"The service is not configured ({'; '.join(faults)}). Set these variables, or "
                "use `landwatch up`, which sets them all."
            ) from None
