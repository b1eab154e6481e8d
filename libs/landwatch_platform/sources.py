"""Users' files, kept under the hash of their content because their names are used again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_contracts.ids import file_sha256
from landwatch_contracts.manifest import SourceFile
from landwatch_platform import keys
from landwatch_platform.store import MissingObjectError
from landwatch_platform.work import Work


class ExpiredError(LandwatchError):
    """Not an `InputError`, which would refuse the survey for good. This can be replayed."""


def keep_source(work: Work, site: str, path: Path) -> str:
    sha256 = file_sha256(path)
    if not work.store.etag(keys.source(site, sha256)):
        work.store.put_file(keys.source(site, sha256), path)
    return sha256


def fetch_sources(work: Work, site: str, files: Iterable[SourceFile], folder: Path) -> None:
    for file in files:
        try:
            work.store.get_file(keys.source(site, file.sha256), folder / file.name)
        except MissingObjectError:
            raise ExpiredError(
                f"{file.name} is no longer kept, being older than the retention. Upload it again."
            ) from None


@contextmanager
def sources_folder(work: Work, site: str, files: Iterable[SourceFile]) -> Iterator[Path]:
    """The files under their own names. An `InputError` names them so, with no scratch path."""
    with work.scratch() as scratch:
        folder = scratch / "sources" / "files"  # No random name near enough to be read as a date.
        folder.mkdir(parents=True)
        fetch_sources(work, site, files, folder)
        try:
            yield folder
        except InputError as error:
            raise InputError(
                str(error).replace(f"{folder}/", "").replace(f"{folder.parent}/", "")
            ) from None
