"""Catches the objects and manifests of which no word came."""

import asyncio
from contextlib import suppress
from urllib.parse import quote_plus

from pydantic import ValidationError
from sqlmodel import select

from landwatch_contracts.messages import ObjectCreated, UploadReceived
from landwatch_platform import keys
from landwatch_platform.tables.bus import DeadLetter
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ingest import Arrival, Upload
from landwatch_platform.work import Backends, Work


async def sweep(backends: Backends) -> None:
    await asyncio.to_thread(announce_missed, backends)
    await asyncio.sleep(backends.settings.sweep_s)


def announce_missed(backends: Backends) -> None:
    objects, manifests = backends.store.etags(keys.UPLOADS), backends.store.etags(keys.MANIFESTS)
    with backends.work("sweep") as work:
        arrived = {tuple(row) for row in work.session.exec(select(Arrival.key, Arrival.etag))}
        arrived |= _given_up(work)
        for key, etag in objects.items():
            if (key, etag) not in arrived:
                record = {"s3": {"object": {"key": quote_plus(key), "eTag": etag}}}
                work.publish(ObjectCreated.model_validate({"Records": [record]}))
        taken = {
            *work.session.exec(select(Upload.id)),
            *work.session.exec(select(DeadLetter.upload)),
        }
        for key in manifests:
            site, _, upload = key.removeprefix(keys.MANIFESTS).removesuffix(".json").partition("/")
            if upload not in taken:
                message = UploadReceived(site=site, upload=upload, received_at=now())
                work.publish(message, identity=key)


def _given_up(work: Work) -> set[tuple[str, str]]:
    """Announcing these again would have them kill worker after worker."""
    found: set[tuple[str, str]] = set()
    bodies = select(DeadLetter.body).where(DeadLetter.subject == ObjectCreated.subject())
    for body in work.session.exec(bodies):
        with suppress(ValidationError):
            message = ObjectCreated.model_validate_json(body)
            found |= set(
                zip(message.keys, (r.s3.object.eTag for r in message.Records), strict=True)
            )
    return found
