"""Objects that any S3 client puts at `uploads/<site>/<name>`."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from sqlmodel import col, select

from landwatch_contracts.manifest import SourceFile, check_file_name, check_site
from landwatch_contracts.messages import FileArrived, ObjectCreated
from landwatch_geo.archive import is_hidden
from landwatch_geo.dates import find_date
from landwatch_geo.file_names import is_image, is_sidecar
from landwatch_ingest.drafts import Draft, draft_surveys
from landwatch_ingest.record import record_surveys
from landwatch_platform import keys
from landwatch_platform.errors import NotYetError
from landwatch_platform.logs import log
from landwatch_platform.sources import keep_source
from landwatch_platform.store import MissingObjectError
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ingest import Arrival
from landwatch_platform.work import Work


def keep_objects(message: ObjectCreated, work: Work) -> None:
    """Copies each to the sources at once, since next week's flight will overwrite it."""
    for key in message.keys:
        etag = work.store.etag(key) if key.startswith(keys.UPLOADS) else None
        if etag is None or work.session.get(Arrival, (key, etag)) is not None:
            continue
        if (site := _site_of(key)) is None:
            work.insert_once(Arrival(key=key, etag=etag, gathered=True))
            continue
        work.claim("ingest", site)  # So that a long copy does not pass for quiet.
        with work.scratch() as scratch:
            try:
                etag = work.store.get_file(key, scratch / "object")
            except MissingObjectError:
                continue
            sha256 = keep_source(work, site, scratch / "object")
        if work.insert_once(Arrival(key=key, etag=etag, site=site, sha256=sha256)):
            work.publish(FileArrived(site=site))


def gather_loose(message: FileArrived, work: Work) -> None:
    site = message.site
    work.claim("ingest", site)
    waiting = select(Arrival).where(Arrival.site == site, ~col(Arrival.gathered))
    arrivals = work.session.exec(waiting.order_by(col(Arrival.created_at))).all()
    if not arrivals:
        return
    quiet_s = (now() - arrivals[-1].created_at).total_seconds()
    if quiet_s < work.settings.quiet_s:
        raise NotYetError(work.settings.quiet_s - quiet_s)
    drafts = [
        draft for date, files in _group(arrivals) for draft in _draft(work, site, files, date)
    ]
    record_surveys(work, site, drafts, arrivals[-1].created_at)
    for arrival in arrivals:
        arrival.gathered = True


def _site_of(key: str) -> str | None:
    site, _, name = key.removeprefix(keys.UPLOADS).partition("/")
    if key.endswith("/") or is_hidden(Path(name)):
        return None
    if "/" in name and not (is_image(name) or is_sidecar(name) or name.lower().endswith(".zip")):
        return None  # The logs and point clouds of a project folder that was mirrored whole.
    try:
        check_file_name(name)
        return check_site(site)
    except ValueError as error:
        log.warning("Ignored %s, which is not uploads/<site>/<name>: %s", key, error)
        return None


def _group(arrivals: Sequence[Arrival]) -> list[tuple[datetime.date | None, list[SourceFile]]]:
    """By date. A name that comes a second time starts another group."""
    groups: dict[tuple[datetime.date | None, int], list[SourceFile]] = defaultdict(list)
    times: dict[str, int] = defaultdict(int)
    for arrival in arrivals:
        name = PurePosixPath(arrival.key.split("/", 2)[2])
        dates = map(find_date, (name.stem, *reversed(name.parent.parts)))
        date = None if name.suffix.lower() == ".zip" else next(filter(None, dates), None)
        times[arrival.key] += 1
        file = SourceFile(name=str(name), sha256=str(arrival.sha256))
        groups[date, times[arrival.key]].append(file)
    return [(date, files) for (date, _), files in groups.items()]


def _draft(
    work: Work, site: str, files: list[SourceFile], date: datetime.date | None
) -> list[Draft]:
    """Nobody said that these files belong together, so a bad one does not fail the others."""
    drafts = draft_surveys(work, site, files, date, {}, sift_folders=True)
    entries: dict[str, list[SourceFile]] = defaultdict(list)
    for file in files:
        if "/" in file.name or not is_sidecar(file.name):
            entries[file.name.partition("/")[0]].append(file)
    if not drafts[0].error or len(entries) < 2:
        return drafts
    drafts = []
    for entry, own in entries.items():
        stem = f"{PurePosixPath(entry).stem}."
        beside = [
            f for f in files if is_sidecar(f.name) and f.name.startswith(stem) and f not in own
        ]
        drafts += draft_surveys(work, site, own + beside, date, {}, sift_folders=True)
    return drafts
