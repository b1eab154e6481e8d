"""Unpacking zips that anyone may have sent."""

import errno
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from landwatch_contracts.errors import InputError
from landwatch_geo import limits

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError)


def check_archive(path: Path, most_bytes: int) -> int:
    """The bytes that a zip, KMZ or workbook unpacks to, if that is within the limits."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (*DAMAGE, NotImplementedError) as error:
        raise _damaged(path) from error
    size = sum(member.file_size for member in members)
    allowed = min(
        most_bytes, limits.ARCHIVE_FREE_BYTES + limits.ARCHIVE_RATIO * path.stat().st_size
    )
    if size > allowed or len(members) > limits.ARCHIVE_MEMBERS:
        raise InputError(
            f"{path.name} unpacks to {size / 1e6:,.0f} MB in {len(members):,} files; the "
            f"limits for it are {allowed / 1e6:,.0f} MB and {limits.ARCHIVE_MEMBERS:,}. "
            "Give the files unzipped."
        )
    return size


def unpack(path: Path, scratch: Path, most_bytes: int = limits.ARCHIVE_BYTES) -> Path:
    """A new folder in `scratch`, named as the zip is. Nothing is written outside it."""
    size = check_archive(path, most_bytes)
    scratch.mkdir(parents=True, exist_ok=True)
    if size > shutil.disk_usage(scratch).free:
        raise InputError(f"{path.name} needs {size / 1e6:,.0f} MB in {scratch}. Free some space.")
    folder = Path(mkdtemp(dir=scratch), path.stem.strip(".") or "archive")
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")  # As old Windows tools write.
                if not is_hidden(PurePosixPath(member.filename)):
                    archive.extract(member, folder)
    except (*DAMAGE, OSError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise _damaged(path) from error
    except (RuntimeError, NotImplementedError) as error:
        raise InputError(
            f"{path.name} has a password or an unusual compression. Give the files unzipped."
        ) from error
    return folder


def is_hidden(relative: PurePosixPath | Path) -> bool:
    """True for what operating systems leave in folders, such as macOS's `._ortho.tif`."""
    return any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)


def _damaged(path: Path) -> InputError:
    return InputError(f"{path.name} is damaged or cut short. Copy or save it again.")
