"""The bucket, on any S3 store."""

import datetime
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import certifi
import urllib3
from minio import Minio
from minio.commonconfig import ComposeSource
from minio.deleteobjects import DeleteObject
from minio.error import InvalidResponseError, S3Error, ServerError
from minio.helpers import DictType
from minio.notificationconfig import NotificationConfig, PrefixFilterRule, QueueConfig

from landwatch_platform import keys
from landwatch_platform.errors import OutageError
from landwatch_platform.settings import Settings

PART_BYTES = 32 << 20


class MissingObjectError(Exception):
    """Nothing lies at a key."""


class Listed(NamedTuple):
    etag: str
    size: int
    modified: datetime.datetime


class Store:
    """Thread-safe. A store that is down or full raises `OutageError`."""

    def __init__(self, settings: Settings) -> None:
        url = urlsplit(settings.s3_url)
        self._bucket = settings.s3_bucket
        self._client = Minio(
            url.netloc,
            access_key=settings.s3_access_key,
            secret_key=settings.s3_secret_key.get_secret_value(),
            secure=url.scheme == "https",
            region=settings.s3_region,
            http_client=connection_pool(),
        )

    def put(self, key: str, data: bytes) -> None:
        with translated(key):
            stream = io.BytesIO(data)
            self._client.put_object(self._bucket, key, stream, len(data), part_size=PART_BYTES)

    def put_file(self, key: str, path: Path) -> None:
        with translated(key):
            self._client.fput_object(self._bucket, key, str(path), part_size=PART_BYTES)

    def get(self, key: str) -> bytes:
        with translated(key), self._client.get_object(self._bucket, key) as response:
            return response.read()

    def get_file(self, key: str, path: Path) -> str:
        """Returns the ETag of the very bytes that it wrote."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with translated(key), self._client.get_object(self._bucket, key) as response:
            with path.open("wb") as file:
                file.writelines(response.stream(1 << 20, decode_content=False))
            return response.headers["ETag"].strip('"')

    def etag(self, key: str) -> str | None:
        """None if there is no such object."""
        try:
            with translated(key):
                return self._client.stat_object(self._bucket, key).etag
        except MissingObjectError:
            return None

    def etags(self, prefix: str) -> dict[str, str]:
        """Of every object under a prefix, by key, oldest first."""
        with translated(prefix):
            found = list(self._client.list_objects(self._bucket, prefix, recursive=True))
        found.sort(key=lambda item: item.last_modified.timestamp() if item.last_modified else 0)
        return {str(item.object_name): str(item.etag) for item in found}

    def remove(self, keys: Iterable[str]) -> None:
        with translated(self._bucket):
            for fault in self._client.remove_objects(self._bucket, map(DeleteObject, keys)):
                raise RuntimeError(f"The object store kept {fault.name}: {fault.message}")

    def check_bucket(self) -> None:
        with translated(self._bucket):
            if not self._client.bucket_exists(self._bucket):
                raise OutageError(f"There is no bucket {self._bucket}.")

    def listing(self, prefix: str) -> dict[str, Listed]:
        with translated(prefix):
            found = list(self._client.list_objects(self._bucket, prefix, recursive=True))
        return {
            str(item.object_name): Listed(str(item.etag), item.size or 0, item.last_modified)
            for item in found
            if item.last_modified
        }

    def chunks(self, key: str, etag: str) -> Iterator[bytes]:
        """Fails if the object no longer has that ETag."""
        same: DictType = {"If-Match": etag}
        with translated(key), self._client.get_object(self._bucket, key, 0, 0, same) as response:
            yield from response.stream(1 << 20, decode_content=False)

    def join(self, key: str, etags: dict[str, str]) -> None:
        """Has the store copy objects end to end. All but the last must take 5 MiB or more."""
        parts = [ComposeSource(self._bucket, part, match_etag=tag) for part, tag in etags.items()]
        with translated(key):
            self._client.compose_object(self._bucket, key, parts)

    def delete(self, key: str) -> None:
        with translated(key):
            self._client.remove_object(self._bucket, key)

    def create_bucket(self) -> None:
        with translated(self._bucket):
            if not self._client.bucket_exists(self._bucket):
                self._client.make_bucket(self._bucket)

    def announce_uploads(self, arn: str) -> None:
        events, rule = ["s3:ObjectCreated:*"], PrefixFilterRule(keys.UPLOADS)
        queue = QueueConfig(queue=arn, events=events, config_id="uploads", prefix_filter_rule=rule)
        with translated(self._bucket):
            config = NotificationConfig(queue_config_list=[queue])
            self._client.set_bucket_notification(self._bucket, config)


def connection_pool() -> urllib3.PoolManager:
    return urllib3.PoolManager(
        maxsize=32,
        timeout=urllib3.Timeout(connect=5, read=60),
        retries=urllib3.Retry(total=1),
        ca_certs=os.environ.get("SSL_CERT_FILE") or certifi.where(),
    )


@contextmanager
def translated(key: str) -> Iterator[None]:
    try:
        yield
    except S3Error as error:
        if error.code == "NoSuchKey":
            raise MissingObjectError(key) from None
        if error.response.status >= 500 or error.response.status == 429:
            raise OutageError(f"The object store is not serving: {error.message}") from None
        raise RuntimeError(f"The object store refused {key}: {error.message}") from None
    except (urllib3.exceptions.HTTPError, ServerError, InvalidResponseError) as error:
        raise OutageError(f"The object store does not answer: {error}") from error
