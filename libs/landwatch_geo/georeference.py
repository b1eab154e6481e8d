"""Finding an image's place from its own tags, its sidecars or the options. It is never guessed."""

import math
from pathlib import Path

import numpy as np
from affine import Affine
from pyproj import CRS
from pyproj.exceptions import ProjError
from rasterio import DatasetReader
from rasterio.transform import from_bounds, from_gcps

from landwatch_contracts.errors import InputError
from landwatch_geo.crs import WGS84, crs_beside, crs_name, is_on_earth, parse_crs, transformer
from landwatch_geo.options import ImageryOptions
from landwatch_geo.placement import Placement, apply

WEB_MERCATOR = "EPSG:3857"
STAND_IN_REACH_M = 10_000
"""How near the origin of UTM 30N, in the open Atlantic, a model built without GPS ends up."""


def place(path: Path, dataset: DatasetReader, options: ImageryOptions) -> Placement:
    size = dataset.width, dataset.height
    if not has_position(dataset):
        placement = _from_options(path, dataset, options)
    else:
        crs = own_crs(path, dataset) or (options.crs and parse_crs(options.crs))
        if not crs:
            raise InputError(
                f"{path.name} has coordinates but does not say in which CRS. "
                "Name it with --crs, such as --crs EPSG:32636."
            )
        gcps = () if _has_transform(dataset) else tuple(dataset.gcps[0])
        placement = Placement(*size, crs, own_transform(dataset), gcps)
    _check(path, placement)
    return placement


def has_position(dataset: DatasetReader) -> bool:
    return _has_transform(dataset) or bool(dataset.gcps[0])


def own_transform(dataset: DatasetReader) -> Affine:
    found: Affine = dataset.transform if _has_transform(dataset) else from_gcps(dataset.gcps[0])
    return found


def own_crs(path: Path, dataset: DatasetReader) -> str | None:
    """The CRS in the file, or else in a `.prj` beside it, which GDAL does not look at."""
    if crs := dataset.crs or dataset.gcps[1]:
        wkt: str = crs.to_wkt(version="WKT2_2019")
        if is_on_earth(wkt):
            return wkt
    return crs_beside(path)


def _has_transform(dataset: DatasetReader) -> bool:
    return dataset.transform not in (Affine.identity(), Affine.scale(1, -1))


def _from_options(path: Path, dataset: DatasetReader, options: ImageryOptions) -> Placement:
    if {"EXIF_FocalLength", "EXIF_ExposureTime"} & dataset.tags().keys():
        raise InputError(
            f"{path.name} is a raw photo from a camera, not an orthophoto. Make an orthophoto "
            "from the flight's photos with OpenDroneMap, Pix4D or DJI Terra, and give that."
        )
    width, height = dataset.width, dataset.height
    crs = parse_crs(options.crs) if options.crs else WGS84
    if options.bounds and not options.centre:
        west, south, east, north = options.bounds
        if west >= east or south >= north:
            raise InputError(f"--bounds for {path.name} must be WEST,SOUTH,EAST,NORTH, in order.")
        return Placement(width, height, crs, from_bounds(*options.bounds, width, height))
    if options.centre and options.resolution_m and not options.bounds:
        if CRS(crs).is_geographic:  # Web maps, from which views are saved, are in Mercator.
            centre, crs = transformer(crs, WEB_MERCATOR).transform(*options.centre), WEB_MERCATOR
        else:
            centre = options.centre
        moved, centred = Affine.translation(*centre), Affine.translation(-width / 2, -height / 2)
        unit = Placement(width, height, crs, moved @ Affine.scale(1, -1) @ centred)
        _check(path, unit)
        size = options.resolution_m / unit.pixel_m[0]
        return Placement(width, height, crs, moved @ Affine.scale(size, -size) @ centred)
    raise InputError(
        f"{path.name} has no georeference. Put its world file beside it, or give either "
        "--bounds WEST,SOUTH,EAST,NORTH or --centre LON,LAT with --resolution METRES."
    )


def _check(path: Path, placement: Placement) -> None:
    corners = np.array([[0.0, 0.0], [placement.width, placement.height]])
    try:
        sound = not placement.transform.is_degenerate and not placement.transform.is_identity
        degrees = placement.to_ground(corners, WGS84) if sound else np.array([math.inf])
    except ProjError:
        degrees = np.array([math.inf])
    if not (np.abs(degrees) <= (360, 90)).all() or not placement.resolution_m > 0:
        raise InputError(
            f"The coordinates of {path.name} are not a place in {crs_name(placement.crs)}. "
            "Check the CRS, and give coordinates with longitude or easting first."
        )
    near_origin = np.abs(apply(placement.transform, corners)).max() < STAND_IN_REACH_M
    if near_origin and CRS(placement.crs).utm_zone == "30N":
        raise InputError(
            f"{path.name} has OpenDroneMap's stand-in georeference (UTM 30N at 0, 0), so its "
            "photos had no GPS. Process them again with GPS or ground control points."
        )
