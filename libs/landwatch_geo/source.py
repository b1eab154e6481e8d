"""One file of an orthophoto or a surface model: its place, and what its bands mean."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyproj import CRS
from rasterio import DatasetReader
from rasterio.enums import ColorInterp

from landwatch_contracts.errors import InputError
from landwatch_geo.georeference import place
from landwatch_geo.options import ImageryOptions
from landwatch_geo.placement import Placement
from landwatch_geo.raster_file import open_raster
from landwatch_geo.window import Window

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
    mask: Path | None
    """The `.msk` file beside it."""
    nodata: float | None
    lossy: bool
    palette: tuple[tuple[int, ...], ...] = ()
    metres: float | None = None
    """For a surface model, the metres in one unit of its values."""
    overview: int | None = None
    """The level to read in place of the full image. `placement` is then that level's."""

    @property
    def window(self) -> Window:
        return Window(0, 0, self.placement.width, self.placement.height)

    @property
    def blurred_nodata(self) -> bool:
        """Whether compression has smeared the no-data colour, so that it must be found by eye."""
        return self.lossy and self.dtype == "uint8" and self.nodata in (0, 255)


def open_source(path: Path, options: ImageryOptions, *, heights: bool = False) -> Source:
    with open_raster(path, sidecars=True) as dataset:
        bands = _height_band(path, dataset) if heights else colour_bands(dataset)
        if not bands:
            raise InputError(
                f"{path.name} has no colour: it needs red, green and blue bands. Give the RGB "
                "orthophoto. A surface model goes with --dsm, or has 'dsm' in its name."
            )
        placement = place(path, dataset, options)
        structure = dataset.tags(ns="IMAGE_STRUCTURE")
        codec = structure.get("COMPRESSION", "") + dataset.driver
        lossless = structure.get("COMPRESSION_REVERSIBILITY", "").startswith("LOSSLESS")
        return Source(
            path,
            placement,
            bands,
            dtype=dataset.dtypes[0],
            alpha=_alpha_band(dataset),
            mask=_mask_file(path, dataset),
            nodata=dataset.nodata,
            lossy=not lossless and any(name in codec for name in ("JP", "WEBP", "JXL")),
            palette=tuple(dataset.colormap(1).values()) if bands == (1,) and not heights else (),
            metres=_height_unit_m(dataset, placement.crs) if heights else None,
        )


def colour_bands(dataset: DatasetReader) -> tuple[int, ...]:
    """By the bands' names, then their colour tags, then their order. Empty for no colour."""
    tags = [tag.name for tag in dataset.colorinterp]
    if tags[0] == "palette":
        return (1,) if any(len(set(c[:3])) > 1 for c in dataset.colormap(1).values()) else ()
    for names in ([(name or "").strip().lower() for name in dataset.descriptions], tags):
        if all(colour in names for colour in COLOURS):
            return tuple(names.index(colour) + 1 for colour in COLOURS)
    plain = len(tags) >= 3 and "alpha" not in tags[:3]
    return (1, 2, 3) if plain else ()


def _alpha_band(dataset: DatasetReader) -> int | None:
    """GDAL tags the fourth of any four bands as alpha, so a band's name overrules the tag."""
    for band, tag, name in zip(
        dataset.indexes, dataset.colorinterp, dataset.descriptions, strict=True
    ):
        if (tag == ColorInterp.alpha and not name) or (name or "").lower() in ("alpha", "mask"):
            return int(band)
    return None


def _mask_file(path: Path, dataset: DatasetReader) -> Path | None:
    for mask in (path.with_name(path.name + end) for end in (".msk", ".MSK")):
        if mask.is_file():
            with open_raster(mask) as opened:
                if opened.shape != dataset.shape:
                    raise InputError(f"{mask.name} is not the size of {path.name}. Remove it.")
            return mask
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
