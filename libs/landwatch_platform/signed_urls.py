"""URLs that reach one object for a while, with no key. Making one asks nothing of the store."""

import datetime
from urllib.parse import urlsplit

from minio import Minio

from landwatch_platform.settings import Settings

WRITING_LIFE = datetime.timedelta(hours=6)


def url_to_read(settings: Settings, key: str) -> str:
    """For this system's own use. It stays the same all day, so GDAL keeps what it has read."""
    today = datetime.datetime.now(datetime.UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    return _signer(settings, settings.s3_url).get_presigned_url(
        "GET", settings.s3_bucket, key, datetime.timedelta(days=2), request_date=today
    )


def url_to_write(settings: Settings, key: str) -> str:
    """For a browser."""
    signer = _signer(settings, settings.s3_public_url or settings.s3_url)
    return signer.get_presigned_url("PUT", settings.s3_bucket, key, WRITING_LIFE)


def _signer(settings: Settings, address: str) -> Minio:
    url = urlsplit(address)
    return Minio(
        url.netloc,
        access_key=settings.s3_access_key,
        secret_key=settings.s3_secret_key.get_secret_value(),
        secure=url.scheme == "https",
        region=settings.s3_region,
    )
