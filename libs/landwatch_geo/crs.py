"""Coordinate reference systems. Coordinates are always easting or longitude first."""

from functools import lru_cache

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


@lru_cache(maxsize=64)
def is_on_earth(crs: str) -> bool:
    """False for the local and undefined systems that programs write when they know of none."""
    parsed = CRS(crs)
    undefined = parsed.name.lower().startswith("undefined")
    return (parsed.is_projected or parsed.is_geographic) and not undefined


@lru_cache(maxsize=64)
def transformer(source: str, target: str) -> Transformer:
    """With the best datum shift that PROJ has for each place. Safe to share between threads."""
    return Transformer.from_crs(CRS(source).to_2d(), CRS(target).to_2d(), always_xy=True)


def crs_name(crs: str) -> str:
    parsed = CRS(crs)
    authority = parsed.to_authority(min_confidence=100)
    return f"{':'.join(authority)} ({parsed.name})" if authority else parsed.name
