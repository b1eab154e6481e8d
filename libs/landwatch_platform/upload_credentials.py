"""S3 keys for one site's uploaders, from the store's own token service (STS)."""

import datetime
import json

from minio.credentials.providers import AssumeRoleProvider

from landwatch_contracts.errors import InputError
from landwatch_contracts.operations import UploadCredentials
from landwatch_platform import keys
from landwatch_platform.settings import Settings
from landwatch_platform.store import connection_pool, translated

WILDCARDS = "*?$"
WRITING = ["s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"]


def issue_credentials(settings: Settings, site: str, hours: int) -> UploadCredentials:
    if set(site) & set(WILDCARDS):
        raise InputError(
            f"An S3 policy would read the name {site} as a pattern that fits other sites. Use "
            f"`landwatch upload`, or a name with none of {' '.join(WILDCARDS)}."
        )
    prefix = f"{keys.UPLOADS}{site}/"
    provider = AssumeRoleProvider(
        sts_endpoint=settings.sts_url or settings.s3_url,
        access_key=settings.s3_access_key,
        secret_key=settings.s3_secret_key.get_secret_value(),
        duration_seconds=hours * 3600,
        policy=json.dumps(_policy(settings.s3_bucket, prefix), ensure_ascii=False),
        region=settings.s3_region,
        role_arn=settings.sts_role_arn,
        role_session_name="landwatch-upload",
        http_client=connection_pool(),
    )
    try:
        with translated(prefix):
            issued = provider.retrieve()
    except ValueError as error:
        raise InputError(
            f"The object store gave no keys for {hours} hours ({error}). Ask for fewer hours, or "
            "have LANDWATCH_STS_URL and LANDWATCH_STS_ROLE_ARN set."
        ) from None
    assert issued.session_token and issued.expiration
    return UploadCredentials(
        endpoint=settings.s3_public_url or settings.s3_url,
        region=settings.s3_region,
        bucket=settings.s3_bucket,
        prefix=prefix,
        access_key=issued.access_key,
        secret_key=issued.secret_key,
        session_token=issued.session_token,
        expires_at=issued.expiration.replace(tzinfo=datetime.UTC),
    )


def _policy(bucket: str, prefix: str) -> dict[str, object]:
    arn, own = f"arn:aws:s3:::{bucket}", {"StringLike": {"s3:prefix": [f"{prefix}*"]}}
    grants: list[dict[str, object]] = [
        {"Action": WRITING, "Resource": [f"{arn}/{prefix}*"]},
        {"Action": ["s3:ListBucket"], "Resource": [arn], "Condition": own},
        {"Action": ["s3:GetBucketLocation"], "Resource": [arn]},
    ]
    return {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **g} for g in grants]}
