"""Opening a raster that anyone may have sent, so that it can lead to no other file and no URL."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from landwatch_contracts.errors import InputError
from landwatch_geo import limits

DRIVERS = ["GTiff", "JPEG", "PNG", "JP2OpenJPEG", "WEBP"]
TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
SETTINGS = {
    "GDAL_CACHEMAX": 128 << 20,
    # Otherwise a JPEG that stops short is filled with grey.
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,
}

# Filters are shared by all threads, so this cannot be set around each call.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@contextmanager
def open_raster(path: Path, **open_options: Any) -> Iterator[rasterio.DatasetReader]:
    """A dataset for one thread. A failure to read it becomes an `InputError`."""
    with rasterio.Env(**SETTINGS):
        try:
            dataset = rasterio.DatasetReader(path.absolute(), driver=DRIVERS, **open_options)
        except (RasterioError, CPLE_BaseError) as error:
            raise _unreadable(path) from error
        try:
            with dataset:
                yield dataset
        except (RasterioError, CPLE_BaseError) as error:
            raise InputError(
                f"{path.name} is damaged or cut short. Copy or export it again."
            ) from error


def check_safe(path: Path, dataset: rasterio.DatasetReader) -> None:
    """Call this before asking for masks or overviews, which GDAL opens with any driver at all."""
    if dataset.tags(ns="OVERVIEWS"):
        raise InputError(f"{path.name} refers to another file for its overviews. Export it again.")
    if dataset.width * dataset.height > limits.SURVEY_PIXELS:
        raise InputError(
            f"{path.name} has {dataset.width:,} × {dataset.height:,} pixels, and the limit is "
            f"{limits.SURVEY_PIXELS:,}. Export it at 10 cm a pixel, or split it into sites."
        )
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
