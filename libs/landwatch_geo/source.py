"""One file of an orthophoto or a surface model: its place, and what its bands mean."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyproj import CRS
from rasterio import DatasetReader
from rasterio.enums import ColorInterp, MaskFlags

from landwatch_contracts.errors import InputError
from landwatch_geo.georeference import place
from landwatch_geo.options import ImageryOptions
from landwatch_geo.placement import Placement
from landwatch_geo.raster_file import check_safe, open_raster

COLOURS = ("red", "green", "blue")
FOOT_M = 0.3048


@dataclass(frozen=True)
class Source:
    path: Path
    placement: Placement
    bands: tuple[int, ...]
    """Red, green and blue, or the one band of a palette or of heights, counted from 1."""
    dtype: str
    alpha: int | None
    masked: bool
    """Whether it has a mask of its own, inside or in a `.msk` file."""
    nodata: float | None
    lossy: bool
    metres: float | None = None
    """For a surface model, the metres in one unit of its values."""


def open_source(path: Path, options: ImageryOptions, *, heights: bool = False) -> Source:
    with open_raster(path) as dataset:
        check_safe(path, dataset)
        bands = _height_band(path, dataset) if heights else colour_bands(dataset)
        if not bands:
            raise InputError(
                f"{path.name} has no colour: it needs red, green and blue bands. Give the RGB "
                "orthophoto. A surface model goes with --dsm, or has 'dsm' in its name."
            )
        placement = place(path, dataset, options)
        flags = dataset.mask_flag_enums[0]
        compression = dataset.tags(ns="IMAGE_STRUCTURE").get("COMPRESSION", "")
        return Source(
            path,
            placement,
            bands,
            dtype=dataset.dtypes[0],
            alpha=_alpha_band(dataset),
            masked=flags == [MaskFlags.per_dataset] and "NODATA_VALUES" not in dataset.tags(),
            nodata=dataset.nodata,
            lossy=any(name in compression + dataset.driver for name in ("JP", "WEBP", "JXL")),
            metres=_height_unit_m(dataset, placement.crs) if heights else None,
        )


def colour_bands(dataset: DatasetReader) -> tuple[int, ...]:
    """By the bands' names, then their colour tags, then their order. Empty if there is no colour."""
    tags = [tag.name for tag in dataset.colorinterp]
    if tags[0] == "palette":
        return (1,) if any(len(set(c[:3])) > 1 for c in dataset.colormap(1).values()) else ()
    for names in ([(name or "").strip().lower() for name in dataset.descriptions], tags):
        if all(colour in names for colour in COLOURS):
            return tuple(names.index(colour) + 1 for colour in COLOURS)
    plain = len(tags) >= 3 and "alpha" not in tags[:3] and "complex" not in dataset.dtypes[0]
    return (1, 2, 3) if plain else ()


def _alpha_band(dataset: DatasetReader) -> int | None:
    """GDAL tags the fourth of any four bands as alpha, so a band's name overrules the tag."""
    for band, tag, name in zip(
        dataset.indexes, dataset.colorinterp, dataset.descriptions, strict=True
    ):
        if (tag == ColorInterp.alpha and not name) or (name or "").lower() in ("alpha", "mask"):
            return int(band)
    return None


def _height_band(path: Path, dataset: DatasetReader) -> tuple[int, ...]:
    if dataset.count > 2 or np.dtype(dataset.dtypes[0]).itemsize == 1:
        raise InputError(
            f"{path.name} is a picture, not a surface model. Give the DSM with one band of heights."
        )
    return (1,)


def _height_unit_m(dataset: DatasetReader, crs: str) -> float:
    """The band's unit, or else the vertical axis's, or else that of the map."""
    if unit := (dataset.units[0] or "").lower():
        unit_m = FOOT_M if "ft" in unit or "foot" in unit or "feet" in unit else 1.0
    else:
        axis = CRS(crs).axis_info[-1]
        unit_m = 1.0 if axis.unit_name in ("degree", "grad") else axis.unit_conversion_factor
    return unit_m * float(dataset.scales[0])
