"""Finding the images in what a person named: files, folders and zips."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import shapely
from pyproj.exceptions import ProjError

from landwatch_contracts.errors import InputError
from landwatch_geo import limits
from landwatch_geo.archive import is_hidden, unpack
from landwatch_geo.crs import WGS84, transformer
from landwatch_geo.dates import find_date, has_unclear_date
from landwatch_geo.file_names import is_by_product, is_image, is_sidecar, is_surface_model
from landwatch_geo.georeference import has_position, own_crs, own_transform
from landwatch_geo.placement import apply
from landwatch_geo.raster_file import open_raster
from landwatch_geo.source import colour_bands

FOLDERS_ABOVE = 2
"""How far above a named file a date is sought: `2026-03-01/odm_orthophoto/odm_orthophoto.tif`."""


@dataclass(frozen=True)
class FoundImage:
    path: Path
    named: bool
    """Whether the person named this very file, and not a folder or zip that holds it."""
    coloured: bool
    heights: bool
    frame: shapely.Polygon | None
    """In WGS 84, or in the file's own coordinates if it names no CRS."""
    name_date: date | None
    folder_date: date | None
    tag_date: date | None


def find_images(paths: Sequence[Path], scratch: Path) -> tuple[list[FoundImage], list[Path]]:
    """Orthophotos and surface models in the order given, and the other images in the folders."""
    found: list[FoundImage] = []
    left_out: list[Path] = []
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        above = [folder.name for folder in path.absolute().parents][:FOLDERS_ABOVE]
        if path.is_dir() or path.suffix.lower() == ".zip":
            inside = list(_walk(path, scratch, above))
            if len(inside) > limits.SURVEY_FILES:
                raise InputError(
                    f"{path} holds more than {limits.SURVEY_FILES:,} images. Export larger tiles."
                )
            wanted = _wanted([inspect(file, folders, named=False) for file, folders in inside])
            if not wanted:
                raise InputError(f"{path} holds no image. Give GeoTIFF, JPEG 2000, JPEG or PNG.")
            found += wanted
            left_out += sorted({file for file, _ in inside} - {image.path for image in wanted})
        elif not is_sidecar(path.name):
            found.append(inspect(path, above))
    return list({image.path.resolve(): image for image in found}.values()), left_out


def inspect(path: Path, folders: Sequence[str] = (), *, named: bool = True) -> FoundImage:
    """`folders` are the names of those that hold the file, nearest first."""
    with open_raster(path, sidecars=True) as dataset:
        frame = None
        if has_position(dataset):
            corners = shapely.get_coordinates(shapely.box(0, 0, dataset.width, dataset.height))
            frame = _frame(apply(own_transform(dataset), corners), own_crs(path, dataset))
        coloured = bool(colour_bands(dataset))
        tag = dataset.tags().get("TIFFTAG_DATETIME", "")
        if has_unclear_date(path.stem):  # The name has the true date, so no other may stand in.
            folders, tag = (), ""
        return FoundImage(
            path,
            named,
            coloured,
            heights=is_surface_model(path.name) and not coloured,
            frame=frame,
            name_date=find_date(path.stem),
            folder_date=next(filter(None, map(find_date, folders)), None),
            tag_date=find_date(tag),
        )


def _frame(corners: np.ndarray, crs: str | None) -> shapely.Polygon | None:
    try:
        points = np.column_stack(transformer(crs, WGS84).transform(*corners.T)) if crs else corners
    except ProjError:
        return None
    frame = shapely.Polygon(points) if np.isfinite(points).all() else None
    return frame if frame and frame.is_valid else None


def _walk(path: Path, scratch: Path, above: list[str]) -> Iterator[tuple[Path, list[str]]]:
    root = path if path.is_dir() else unpack(path, scratch)
    for file in sorted(root.rglob("*"), key=_natural_order):
        relative = file.relative_to(root)
        if file.is_file() and not is_hidden(relative):
            folders = [*reversed(relative.parts[:-1]), root.resolve().name, *above]
            if is_image(file.name):
                yield file, folders
            elif file.suffix.lower() == ".zip" and path.is_dir():
                yield from _walk(file, scratch, folders)


def _natural_order(path: Path) -> list[str]:
    """So that `week 10` follows `week 9`."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.lower()) for part in path.parts]


def _wanted(images: list[FoundImage]) -> list[FoundImage]:
    """Leaves out a project folder's raw photos, previews and indices, if it has anything better."""
    pictures = [image for image in images if not image.heights]
    pictures = [image for image in pictures if image.frame] or pictures
    pictures = [image for image in pictures if image.coloured] or pictures
    pictures = [
        image
        for image in pictures
        if not is_by_product(image.path.name) and not is_surface_model(image.path.name)
    ] or pictures
    return pictures + [i for i in images if i.heights and not is_by_product(i.path.name)]
