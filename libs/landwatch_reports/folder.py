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
    # Not in `out`: GDAL's bindings would read a ! or ? in its name as the syntax of a URL.
    with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        with _explained(Path(scratch).parent, "Make room there, or set TMPDIR to another folder."):
            (fresh := Path(scratch, "fresh")).mkdir()
            yield fresh
        with _explained(out):
            out.mkdir(parents=True, exist_ok=True)
            # Inside `out`, so that the last step is renames on one file system.
            with tempfile.TemporaryDirectory(prefix=".landwatch-", dir=out) as staging:
                (staged := Path(staging, "fresh")).mkdir()
                for path in fresh.iterdir():
                    shutil.copyfile(path, staged / path.name)
                _swap(staged, out, Path(staging))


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
def _explained(
    folder: Path, remedy: str = "Give --out a folder that you may write to and that has room."
) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{folder} cannot be written: {cause}. {remedy}") from error
