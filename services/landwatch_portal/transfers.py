"""Files that a browser sends straight to the object store, in parts, so that it can resume.

A browser cannot hash a large file, and evidence must not rest on a hash that the sender states. So
the portal reads the parts once they are all there, and has the store join them under their hash.
The store is the only state: any copy of the portal can go on with any transfer.
"""

import datetime
import hashlib
import math
import threading
from concurrent.futures import Future, wait

from pydantic import BaseModel, Field

from landwatch_contracts.ids import content_id
from landwatch_contracts.resources import Text
from landwatch_geo.limits import UPLOAD_BYTES
from landwatch_platform import keys
from landwatch_platform.signed_urls import url_to_write
from landwatch_platform.store import Store
from landwatch_platform.tables.columns import now
from landwatch_platform.work import Backends

LEAST_PART_BYTES = 16 << 20
MOST_PARTS = 5000
URLS_AT_ONCE = 64
KEPT = datetime.timedelta(days=7)
PATIENCE_S = 2
RESULT = "sha256"
"""It sorts after the parts, so a listing that misses a deleted part has this."""

_joining: dict[str, Future[str]] = {}


class NewTransfer(BaseModel):
    stamp: Text
    """Tells this file from the sender's others of its size: say its name, time and a sample."""
    size: int = Field(gt=0, le=UPLOAD_BYTES)


class TransferInfo(BaseModel):
    part_bytes: int
    missing_bytes: int = 0
    urls: dict[int, str] = {}
    """Where to PUT the next parts that are missing, by their numbers from 0."""
    sha256: str | None = None
    """Given once the file is whole among the site's sources."""


def advance(backends: Backends, site: str, sender: str, file: NewTransfer) -> TransferInfo:
    store, prefix = backends.store, keys.transfer(site, content_id(sender, file.stamp, file.size))
    part_bytes = max(LEAST_PART_BYTES, math.ceil(file.size / MOST_PARTS))
    sizes = [min(part_bytes, file.size - start) for start in range(0, file.size, part_bytes)]
    names = [f"{prefix}{number:05}" for number in range(len(sizes))]
    there = store.listing(prefix)
    if prefix + RESULT in there and (sha256 := _result(store, site, prefix)):
        _joining.pop(prefix, None)
        return TransferInfo(part_bytes=part_bytes, sha256=sha256)
    missing = [n for n, key in enumerate(names) if key not in there or there[key].size != sizes[n]]
    if missing:
        urls = {n: url_to_write(backends.settings, names[n]) for n in missing[:URLS_AT_ONCE]}
        left = sum(sizes[number] for number in missing)
        return TransferInfo(part_bytes=part_bytes, missing_bytes=left, urls=urls)
    if (job := _joining.setdefault(prefix, fresh := Future[str]())) is fresh:
        task = job, backends, site, prefix, {key: there[key].etag for key in names}
        threading.Thread(target=_join, args=task, daemon=True).start()
    if wait([job], PATIENCE_S).done:
        _joining.pop(prefix, None)
    return TransferInfo(part_bytes=part_bytes, sha256=job.result() if job.done() else None)


def _result(store: Store, site: str, prefix: str) -> str | None:
    sha256 = store.get(prefix + RESULT).decode() if store.etag(prefix + RESULT) else None
    return sha256 if sha256 and store.etag(keys.source(site, sha256)) else None


def _join(
    job: Future[str], backends: Backends, site: str, prefix: str, etags: dict[str, str]
) -> None:
    """The ETags hold the hash and the joined file to the same bytes, whatever is sent again."""
    store = backends.store
    try:
        with backends.work() as work:
            work.lock("transfer", prefix)
            if (sha256 := _result(store, site, prefix)) is None:
                digest = hashlib.sha256()
                for key, etag in etags.items():
                    for chunk in store.chunks(key, etag):
                        digest.update(chunk)
                if not store.etag(keys.source(site, sha256 := digest.hexdigest())):
                    store.join(keys.source(site, sha256), etags)
                store.put(prefix + RESULT, sha256.encode())
    except Exception as error:
        job.set_exception(error)
        return
    job.set_result(sha256)
    for key, part in store.listing(keys.TRANSFERS).items():
        if key in etags or part.modified < now() - KEPT:
            store.delete(key)
