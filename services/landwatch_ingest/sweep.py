"""Catches the objects and manifests of which no word came."""

import asyncio
from urllib.parse import quote_plus

from sqlmodel import select

from landwatch_contracts.messages import ObjectCreated, UploadReceived
from landwatch_platform import keys
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ingest import Arrival, Upload
from landwatch_platform.work import Backends


async def sweep(backends: Backends) -> None:
    await asyncio.to_thread(announce_missed, backends)
    await asyncio.sleep(backends.settings.sweep_s)


def announce_missed(backends: Backends) -> None:
    objects, manifests = backends.store.etags(keys.UPLOADS), backends.store.etags(keys.MANIFESTS)
    with backends.work("sweep") as work:
        arrived = {tuple(row) for row in work.session.exec(select(Arrival.key, Arrival.etag))}
        for key, etag in objects.items():
            if (key, etag) not in arrived:
                record = {"s3": {"object": {"key": quote_plus(key), "eTag": etag}}}
                work.publish(ObjectCreated.model_validate({"Records": [record]}))
        taken = set(work.session.exec(select(Upload.id)))
        for key in manifests:
            site, _, upload = key.removeprefix(keys.MANIFESTS).removesuffix(".json").partition("/")
            if upload not in taken:
                message = UploadReceived(site=site, upload=upload, received_at=now())
                work.publish(message, identity=key)
