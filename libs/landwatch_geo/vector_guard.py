"""Keeps GDAL to the one file that it is given, when it reads a layer that anyone may have sent.

GDAL picks a driver by content, so a VRT named `.geojson` would read any file, and even a real
GeoJSON can give its CRS as a link. pyogrio exposes neither of the two calls that prevent this.
"""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path

import pyogrio._ogr

VECTOR_DRIVERS = 0x04
RESULT_BYTES = 256
"""More than a `CPLHTTPResult` takes. Its first field is a status, where zero is success."""

_gdal = ctypes.CDLL(pyogrio._ogr.__file__)  # Its symbols include those of the GDAL that it links.
_identify = CFUNCTYPE(c_void_p, c_char_p, c_uint, c_void_p, c_void_p)(
    ("GDALIdentifyDriverEx", _gdal)
)
_short_name = CFUNCTYPE(c_char_p, c_void_p)(("GDALGetDriverShortName", _gdal))
_allocate = CFUNCTYPE(c_void_p, c_size_t, c_size_t)(("CPLCalloc", _gdal))


def _fail(*_: int | None) -> int:
    result: int = _allocate(1, RESULT_BYTES)
    c_int.from_address(result).value = 1
    return result


_refuse_fetch = CFUNCTYPE(c_void_p, *[c_void_p] * 7)(_fail)


def driver_of(path: Path) -> str | None:
    """The driver that GDAL would read the file with, found without reading it."""
    driver = _identify(os.fsencode(path), VECTOR_DRIVERS, None, None)
    return str(_short_name(driver).decode()) if driver else None


@contextmanager
def no_network() -> Iterator[None]:
    """Every request that GDAL makes in this thread fails before it is sent."""
    _gdal.CPLHTTPPushFetchCallback(_refuse_fetch, None)
    try:
        yield
    finally:
        _gdal.CPLHTTPPopFetchCallback()
