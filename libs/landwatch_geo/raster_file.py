"""Opening a raster that anyone may have sent, so that it can lead to no other file and no URL."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.env import set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from landwatch_contracts.errors import InputError
from landwatch_geo import limits

DRIVERS = ["GTiff", "JPEG", "PNG", "JP2OpenJPEG", "WEBP"]
CACHE_BYTES = 128 << 20
"""Pixels are read once, so GDAL's default of a twentieth of the memory would only be filled."""

# Filters are shared by all threads, so this cannot be set around each call.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@contextmanager
def open_raster(
    path: Path, *, sidecars: bool = False, overview: int | None = None
) -> Iterator[rasterio.DatasetReader]:
    """A dataset for one thread. A failure to read it becomes an `InputError`.

    With `sidecars`, GDAL reads world files and `.aux.xml`. Ask such a dataset for no masks and no
    overviews: GDAL would open the `.msk` and `.ovr` beside it with any driver at all.
    """
    set_gdal_config("GDAL_CACHEMAX", CACHE_BYTES)
    level = {} if overview is None else {"OVERVIEW_LEVEL": overview}
    with rasterio.Env(
        GDAL_DISABLE_READDIR_ON_OPEN="FALSE" if sidecars else "EMPTY_DIR",
        GDAL_ERROR_ON_LIBJPEG_WARNING=True,  # Or a JPEG that stops short is filled with grey.
        GDAL_PNG_WHOLE_IMAGE_OPTIM=False,  # That path does not notice a PNG that stops short.
    ):
        try:
            dataset = rasterio.DatasetReader(path.absolute(), driver=DRIVERS, **level)
        except (RasterioError, CPLE_BaseError, ValueError) as error:
            raise _unreadable(path) from error
        try:
            with dataset:
                _check_safe(path, dataset)
                yield dataset
        except (RasterioError, CPLE_BaseError) as error:
            raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path.name} is damaged or cut short. Copy or export it again.")


def _check_safe(path: Path, dataset: rasterio.DatasetReader) -> None:
    if not dataset.count:
        raise _unreadable(path)
    if dataset.tags(ns="OVERVIEWS"):
        raise InputError(f"{path.name} refers to another file for its overviews. Export it again.")
    if dataset.width * dataset.height > limits.SURVEY_PIXELS:
        raise InputError(
            f"{path.name} has {dataset.width:,} × {dataset.height:,} pixels, and the limit is "
            f"{limits.SURVEY_PIXELS:,}. Export it at 10 cm a pixel, or split it into sites."
        )
    if "complex" in dataset.dtypes[0]:
        raise InputError(f"{path.name} holds radar values and no colour. Give an RGB orthophoto.")
    rows, columns = dataset.block_shapes[0]
    if rows * columns * dataset.count * np.dtype(dataset.dtypes[0]).itemsize > limits.CHUNK_BYTES:
        raise InputError(
            f"{path.name} is stored in pieces of {columns:,} × {rows:,} pixels, too large to "
            "decode. Export it as a tiled GeoTIFF."
        )


def _unreadable(path: Path) -> InputError:
    if not path.is_file():
        return InputError(f"{path} does not exist. Check the path.")
    return InputError(
        f"{path.name} is not an image that can be read, or it is damaged. "
        "Give an orthophoto as GeoTIFF, JPEG 2000, JPEG or PNG."
    )
