"""Replacing the results in an output folder all together, and nothing else that is in it."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from landwatch_contracts.errors import InputError

FINDINGS = "findings.geojson"
BUILDINGS = "buildings.geojson"
LAND_COVER = "landcover.tif"
REPORT = "report.html"
SUMMARY = "summary.json"
LAND_COVER_POLYGONS = "landcover.gpkg"
REGISTER_AUDIT = "register-audit.gpkg"
REGISTER_CORRECTED = "register-corrected.gpkg"

ALWAYS = (FINDINGS, BUILDINGS, LAND_COVER, REPORT, SUMMARY)
NAMES = (*ALWAYS, LAND_COVER_POLYGONS, REGISTER_AUDIT, REGISTER_CORRECTED)

SUMMARY_FORMAT = "landwatch-summary"
"""Marks a `summary.json` as ours. Its `files` then say which of its neighbours are ours too."""


def check_out(out: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses a folder that cannot be written, or where results would replace a user's file.

    It creates nothing, so it can be called before the work begins.
    """
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, not a folder. Give --out a folder.")
    with _explained(out):
        tempfile.TemporaryFile(dir=nearest).close()
    ours = _our_files(out)
    _check_free(out, ALWAYS, ours)
    replaced = {(out / name).resolve() for name in ours}
    for path in inputs:
        if path.resolve() in replaced:
            raise InputError(
                f"{path} is an input, and the new results would replace it. "
                "Move it elsewhere, or give --out another folder."
            )


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Gives an empty folder, whose files take the place of the earlier results if all goes well."""
    check_out(out)
    with _explained(out):
        out.mkdir(parents=True, exist_ok=True)
        # Inside `out`, so that the last step is renames on one file system.
        staging = Path(tempfile.mkdtemp(prefix=".landwatch-", dir=out))
        try:
            (fresh := staging / "fresh").mkdir()
            yield fresh
            _swap(fresh, out, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _swap(fresh: Path, out: Path, aside: Path) -> None:
    """The summary leaves last and arrives first, so no file of ours is ever there unlisted."""
    ours = _our_files(out)
    names = [name for name in NAMES if (fresh / name).exists()]
    _check_free(out, names, ours)
    # GDAL's cached statistics and QGIS's pyramids would describe the raster that was replaced.
    caches = [f"{LAND_COVER}.aux.xml", f"{LAND_COVER}.ovr"] if ours else []
    leaving = sorted((n for n in (*ours, *caches) if (out / n).is_file()), key=SUMMARY.__eq__)
    moves = [(out / name, aside / name) for name in leaving]
    moves += [(fresh / name, out / name) for name in sorted(names, key=SUMMARY.__ne__)]
    started = []
    try:
        for source, target in moves:
            started.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(started):
            if not source.exists():
                target.rename(source)
        raise


def _our_files(out: Path) -> list[str]:
    try:
        summary = json.loads((out / SUMMARY).read_bytes())
        listed = summary["files"] if summary["format"] == SUMMARY_FORMAT else []
        return [name for name in NAMES if name in listed and (out / name).is_file()]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _check_free(out: Path, names: Iterable[str], ours: list[str]) -> None:
    for name in names:
        if name not in ours and (out / name).exists():
            raise InputError(
                f"{out / name} is not listed in a {SUMMARY} of Landwatch's beside it, so it is "
                "not overwritten. Move or delete it, or give --out another folder."
            )


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror or error}. "
            "Give --out a folder that you may write to and that has room."
        ) from error
