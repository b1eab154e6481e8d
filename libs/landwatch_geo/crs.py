"""Coordinate reference systems. Coordinates are always easting or longitude first."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pyproj import CRS, Geod, Transformer
from pyproj.exceptions import CRSError

from landwatch_contracts.errors import InputError

WGS84 = "EPSG:4326"
GEOD = Geod(ellps="WGS84")


def parse_crs(text: str) -> str:
    """The WKT of a CRS that a person named."""
    try:
        wkt = CRS.from_user_input(text.strip()).to_wkt()
    except CRSError:
        wkt = None
    if wkt is None or not is_on_earth(wkt):
        raise InputError(f"{text!r} is not the CRS of a map. Give a code such as EPSG:32636.")
    return wkt


def crs_beside(path: Path) -> str | None:
    """The WKT in a file's `.prj`, if it has a usable one."""
    for prj in (path.with_suffix(".prj"), path.with_suffix(".PRJ")):
        with suppress(OSError, CRSError), prj.open(encoding="utf-8-sig", errors="replace") as text:
            wkt = CRS.from_wkt(text.read(100_000)).to_wkt()
            return wkt if is_on_earth(wkt) else None
    return None


@lru_cache(maxsize=64)
def is_on_earth(crs: str) -> bool:
    """False for the local and undefined systems that programs write when they know of none."""
    parsed = CRS(crs)
    undefined = parsed.name.lower().startswith("undefined")
    earthly = parsed.ellipsoid and abs(parsed.ellipsoid.semi_major_metre / GEOD.a - 1) < 0.005
    return bool((parsed.is_projected or parsed.is_geographic) and earthly and not undefined)


@lru_cache(maxsize=64)
def transformer(source: str, target: str) -> Transformer:
    """With the best datum shift that PROJ has for each place. Safe to share between threads."""
    return Transformer.from_crs(CRS(source).to_2d(), CRS(target).to_2d(), always_xy=True)


def crs_name(crs: str) -> str:
    parsed = CRS(crs)
    authority = parsed.to_authority(min_confidence=100)
    return f"{':'.join(authority)} ({parsed.name})" if authority else parsed.name


def lacks_datum_shift(crs: str) -> bool:
    """Whether PROJ knows no way to WGS 84 from a datum that may lie hundreds of metres from it."""
    parsed = CRS(crs)
    if parsed.ellipsoid is None or abs(parsed.ellipsoid.semi_major_metre - GEOD.a) < 1:
        return False
    return "ballpark" in transformer(crs, WGS84).description.lower()
