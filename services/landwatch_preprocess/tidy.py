"""Removes the objects that nothing will read again."""

import asyncio
import datetime
from collections.abc import Iterable
from contextlib import suppress

from sqlmodel import col, select

from landwatch_platform import keys
from landwatch_platform.backup import TIDY_LOCK
from landwatch_platform.errors import NotYetError
from landwatch_platform.tables.change_detect import JoinedMapping
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.work import Backends, Work
from landwatch_preprocess.retention import expire_imagery


async def keep_tidy(backends: Backends) -> None:
    await asyncio.sleep(min(backends.settings.tidy_s, 60))  # Also where processes live briefly.
    await asyncio.to_thread(tidy, backends)
    await asyncio.sleep(max(backends.settings.tidy_s - 60, 0))


def tidy(backends: Backends) -> None:
    with suppress(NotYetError), backends.work() as work:
        work.claim(TIDY_LOCK)
        _remove_joined_pieces(work)
        _remove_old_audits(work)
        if (days := work.settings.imagery_days) is not None:
            expire_imagery(backends, now() - datetime.timedelta(days=days))


def _remove_joined_pieces(work: Work) -> None:
    by_mapping = _by_folder(work.store.listing(keys.PIECES))
    joined = select(JoinedMapping.mapping).where(col(JoinedMapping.mapping).in_(by_mapping))
    work.store.remove(key for mapping in work.session.exec(joined) for key in by_mapping[mapping])


def _remove_old_audits(work: Work) -> None:
    """A young file may belong to an audit that is not committed yet."""
    files, old = work.store.listing(keys.AUDITS), now() - datetime.timedelta(days=1)
    current = set(work.session.exec(select(Audit.id)))
    stale = (listed for audit, listed in _by_folder(files).items() if audit not in current)
    work.store.remove(key for listed in stale for key in listed if files[key].modified < old)


def _by_folder(listed: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key in listed:
        found.setdefault(key.split("/")[1], []).append(key)
    return found
