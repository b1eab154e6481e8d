"""Makes the schema, the bucket, the stream and the first admin. Running it again is safe."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from sqlalchemy.exc import ProgrammingError

from landwatch_contracts.resources import Role
from landwatch_contracts.routes import Service
from landwatch_platform import bus
from landwatch_platform.errors import OutageError, is_outage
from landwatch_platform.logs import log
from landwatch_platform.model_store import shipped_model_id, store_model
from landwatch_platform.schema import own_revision, stored_revision
from landwatch_platform.settings import Settings
from landwatch_platform.tables.portal import StoredModel, Token
from landwatch_platform.tokens import hash_token
from landwatch_platform.work import Backends

FIRST_ADMIN = "first-admin"


def bootstrap(settings: Settings, patience_s: float = 120) -> None:
    """Waits for servers that are still starting. The rows that it writes are the portal's."""
    from landwatch_platform.migrations import migrate  # Workers need not import Alembic.

    backends = Backends(settings, Service.PORTAL)
    deadline = time.monotonic() + patience_s
    _patiently(lambda: asyncio.run(_declare(settings)), deadline)
    _patiently(partial(migrate, backends.engine), deadline)
    _patiently(backends.store.create_bucket, deadline)
    if settings.s3_event_arn:
        _patiently(partial(_announce_uploads, backends, settings.s3_event_arn), deadline)
    _patiently(partial(_seed, backends), deadline)
    backends.engine.dispose()


def await_bootstrap(backends: Backends) -> None:
    """Lets a service start before the servers and the bootstrap job, in any order."""
    next_word = time.monotonic() + 10
    while True:
        try:
            with backends.work() as work:
                is_migrated = stored_revision(work.session.connection()) >= own_revision()
                if is_migrated and work.session.get(StoredModel, shipped_model_id()) is not None:
                    return
            reason = "it has not run for this release"
        except Exception as error:
            if not (is_outage(error) or isinstance(error, ProgrammingError)):
                raise
            reason = str(error)
        if time.monotonic() > next_word:
            log.warning("Waiting for `landwatch serve bootstrap`: %s", reason)
            next_word += 10
        time.sleep(0.25)


async def _declare(settings: Settings) -> None:
    broker = bus.make_broker(settings, quiet=True)
    try:
        async with asyncio.timeout(5):
            await bus.declare((await broker.connect()).jetstream(), settings)
    except TimeoutError:
        raise OutageError("NATS does not answer. Check LANDWATCH_NATS_URL.") from None
    finally:
        await broker.stop()


def _announce_uploads(backends: Backends, arn: str) -> None:
    try:
        backends.store.announce_uploads(arn)
    except RuntimeError as refusal:  # MinIO serves requests before it has loaded its targets.
        raise OutageError(f"{refusal} Check LANDWATCH_S3_EVENT_ARN.") from None


def _seed(backends: Backends) -> None:
    with backends.work() as work:
        if token := backends.settings.admin_token:
            sha256 = hash_token(token.get_secret_value())
            known = work.session.get(Token, FIRST_ADMIN)
            if known is None or known.sha256 != sha256:  # A revoked one stays revoked.
                work.upsert([Token(id=FIRST_ADMIN, sha256=sha256, name="admin", role=Role.ADMIN)])
        store_model(work, None, author="landwatch")


def _patiently(step: Callable[[], object], deadline: float) -> None:
    while True:
        try:
            step()
        except Exception as error:
            if not is_outage(error):
                raise
            if time.monotonic() > deadline:
                raise OutageError(f"A server did not come up: {error}") from error
            time.sleep(0.1)
        else:
            return
