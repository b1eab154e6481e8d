"""Sorting files, folders and zips into surveys."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from landwatch_contracts.errors import InputError
from landwatch_geo.dates import find_date, has_unclear_date
from landwatch_geo.file_names import (
    image_sidecars,
    is_by_product,
    is_image,
    is_surface_model,
    words_in,
)
from landwatch_geo.found_image import FoundImage, find_images, inspect
from landwatch_geo.tiles import covers_ground_twice, join_tiles


@dataclass(frozen=True)
class SurveyFiles:
    name: str
    date: datetime.date | None
    images: tuple[Path, ...]
    dsms: tuple[Path, ...] = ()
    sidecars: tuple[Path, ...] = ()
    """World files, masks and the like, which must stay beside their images under their names."""
    notes: tuple[str, ...] = ()
    """Sentences for the person: what was left out, joined or left undated."""


@dataclass
class _Survey:
    date: datetime.date | None
    images: list[FoundImage]
    dsms: list[Path] = field(default_factory=list)


def gather_surveys(
    paths: Sequence[Path],
    scratch: Path,
    *,
    date: datetime.date | None = None,
    dsms: Sequence[Path] = (),
) -> list[SurveyFiles]:
    """Oldest first; an undated survey keeps its place in the order given. Zips go to `scratch`.

    A `date` makes all the files one survey.
    """
    found, left_out = find_images(paths, scratch)
    images = [image for image in found if not image.heights]
    if not images:
        names = ", ".join(path.name for path in paths) or "nothing"
        raise InputError(f"There is no colour orthophoto in {names}. Give one.")
    surveys = [_Survey(date, images)] if date else _in_order(_by_date(images), images)
    given = find_images(dsms, scratch)[0]
    _share_out(surveys, given or [image for image in found if image.heights], strict=bool(given))
    for survey in surveys:
        survey.dsms = survey.dsms or _dsms_beside(survey, surveys)
    return [_describe(survey, left_out if survey is surveys[0] else []) for survey in surveys]


def _by_date(images: list[FoundImage]) -> list[_Survey]:
    """By the date in the name, then in the folder's name, then in the TIFF tag."""
    # `export 2026-03-01/before.tif` and `after.tif` are two surveys, and that is not their date.
    unnamed = [image for image in images if not image.name_date]
    trust_folders = len({i.folder_date for i in unnamed}) > 1 or len(join_tiles(unnamed)) == 1
    dated: dict[datetime.date | None, list[FoundImage]] = {}
    for image in images:
        day = image.name_date or (image.folder_date if trust_folders else None)
        dated.setdefault(day, []).append(image)
    groups = join_tiles(dated.pop(None, []))
    tags = [min(filter(None, (i.tag_date for i in group)), default=None) for group in groups]
    # The tag gives the day of export, which says nothing if two surveys share it.
    days = [None if tags.count(tag) > 1 or tag in dated else tag for tag in tags]
    return [_Survey(*pair) for pair in (*dated.items(), *zip(days, groups, strict=True))]


def _in_order(surveys: list[_Survey], images: list[FoundImage]) -> list[_Survey]:
    place = {image.path: number for number, image in enumerate(images)}
    surveys = sorted(surveys, key=lambda survey: place[survey.images[0].path])
    dated = iter(sorted((s for s in surveys if s.date), key=lambda survey: str(survey.date)))
    return [next(dated) if survey.date else survey for survey in surveys]


def _share_out(surveys: list[_Survey], dsms: list[FoundImage], *, strict: bool) -> None:
    """Gives each surface model to the survey of its date, or else the one with the nearest path."""
    for number, dsm in enumerate(dsms):
        day = dsm.name_date or dsm.folder_date
        owners = [survey for survey in surveys if day and survey.date == day]
        if not owners and not (dsm.name_date and all(survey.date for survey in surveys)):
            in_order = strict and len(dsms) == len(surveys)
            owners = [surveys[number]] if in_order else _nearest(surveys, dsm.path)
        if len(owners) == 1 or len(surveys) == 1:
            (owners or surveys)[0].dsms.append(dsm.path)
        elif strict or dsm.named:
            raise InputError(
                f"It is not clear which survey {dsm.path.name} belongs to. "
                "Put the survey's date in its name."
            )


def _nearest(surveys: list[_Survey], path: Path) -> list[_Survey]:
    """Those that share the most folders with a file, and then the most words of its name."""
    folders, words = set(path.absolute().parents), words_in(path.stem)
    images = [survey.images[0].path.absolute() for survey in surveys]
    shared = [(len(folders & {*i.parents}), len(words & words_in(i.stem))) for i in images]
    return [survey for survey, score in zip(surveys, shared, strict=True) if score == max(shared)]


def _dsms_beside(survey: _Survey, surveys: list[_Survey]) -> list[Path]:
    """Those that lie beside an orthophoto that was named by itself, and clearly belong to it."""
    found = []
    for folder, _ in groupby(image.path.parent for image in survey.images if image.named):
        beside = [*folder.iterdir()]
        if folder.absolute().name == "odm_orthophoto":
            beside += (folder.absolute().parent / "odm_dem").glob("dsm.tif")
        for path in sorted(beside):
            if is_image(path.name) and is_surface_model(path.name) and not is_by_product(path.name):
                day = find_date(path.stem)
                mine = day == survey.date if day else _nearest(surveys, path) == [survey]
                if mine and inspect(path).heights:
                    found.append(path)
    return list(dict.fromkeys(found))


def _describe(survey: _Survey, left_out: list[Path]) -> SurveyFiles:
    images = tuple(image.path for image in survey.images)
    name = images[0].name if len(images) == 1 else f"{images[0].name} and {len(images) - 1} more"
    notes = []
    if left_out:
        others = f" and {len(left_out) - 1:,} more" if left_out[1:] else ""
        notes.append(f"Left out {left_out[0].name}{others}: not an orthophoto.")
    if len(images) > 1 and not survey.date:
        notes.append(f"{name} lie side by side, so they are read as the tiles of one survey.")
    elif len(images) > 1 and covers_ground_twice(survey.images):
        notes.append(f"{name} have one date, so they are one survey. Overlaps show the first file.")
    if not survey.date and has_unclear_date(images[0].stem):
        notes.append(f"In {name}, day and month cannot be told apart. Write the year first.")
    sidecars = [sidecar for path in (*images, *survey.dsms) for sidecar in image_sidecars(path)]
    return SurveyFiles(
        name, survey.date, images, tuple(survey.dsms), tuple(dict.fromkeys(sidecars)), tuple(notes)
    )
