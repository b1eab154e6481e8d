"""A survey's land cover as a GeoTIFF, and as polygons."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import rasterio
import rasterio.features
import rasterio.windows
from geopandas import GeoDataFrame
from numpy.typing import NDArray
from rasterio.enums import Resampling
from shapely.geometry import shape

from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts import cover
from landwatch_contracts.enums import NO_DATA, LandCover
from landwatch_geo.blocks import read_window
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window
from landwatch_reports.palette import colour_table

TILE_PX = 256
CHUNK_PX = 5 * TILE_PX
"""Whole tiles, so that each is compressed once."""
OVERVIEWS_FROM_PX = 8192
"""A GIS draws a smaller raster at once without overviews."""
GDAL_CACHE_MB = 128
POLYGONS_A_BATCH = 20_000


def classes_of(raster: Raster) -> NDArray[np.uint8]:
    """A cover's classes, with `NO_DATA` where the survey saw nothing."""
    classes = np.asarray(cv2.extractChannel(raster.pixels, cover.CLASS), np.uint8)
    classes[cv2.extractChannel(raster.pixels, cover.CERTAINTY) == 0] = NO_DATA
    return classes


def write_land_cover(survey: MappedSurvey, path: Path) -> None:
    """On the site's grid, a chunk at a time. Tiles with no data take no room."""
    grid, extent = survey.grid, _extent(survey)
    height, width = extent.shape
    with (
        rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_MB * 2**20),
        rasterio.open(
            path, "w", "GTiff", width, height, 1, grid.crs, grid.transform(extent), "uint8",
            nodata=NO_DATA, tiled=True, blockxsize=TILE_PX, blockysize=TILE_PX,
            compress="deflate", zlevel=1, sparse_ok=True, bigtiff="if_safer",
        ) as file,
    ):  # fmt: skip
        file.write_colormap(1, dict(enumerate(map(tuple, colour_table().tolist()))))
        file.set_band_description(1, "land cover")
        file.update_tags(1, **{f"CLASS_{value}": value.name.lower() for value in LandCover})
        for chunk in _chunks(extent):
            if raster := read_window(survey.cover, grid, chunk):
                window = rasterio.windows.Window.from_slices(*chunk.within(extent))
                file.write(classes_of(raster), 1, window=window)
        if max(height, width) > OVERVIEWS_FROM_PX:
            file.build_overviews([4, 16, 64], Resampling.nearest)


def write_polygons(land_cover: Path, path: Path) -> None:
    """GDAL traces the finished file a row at a time, so no polygon ends at a block's edge."""
    with rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_MB * 2**20), rasterio.open(land_cover) as file:
        traced = rasterio.features.shapes(rasterio.band(file, 1))
        polygons = ((shape(outline), int(value)) for outline, value in traced if value != NO_DATA)
        while (batch := list(itertools.islice(polygons, POLYGONS_A_BATCH))) or not path.exists():
            frame = GeoDataFrame(geometry=[polygon for polygon, _ in batch], crs=file.crs)
            frame["value"] = np.array([value for _, value in batch], np.int32)
            frame["class"] = np.array([each.name.lower() for each in LandCover])[frame["value"]]
            frame["area_m2"] = frame.area.round(2)
            frame.to_file(path, layer="landcover", append=path.exists(), geometry_type="Polygon")


def _extent(survey: MappedSurvey) -> Window:
    """Reads only the outermost blocks. A survey outside the boundary has none left."""
    if not (blocks := list(survey.cover)):
        return survey.grid.window_of(next(iter(survey.image)))
    columns = min(b.column for b in blocks), max(b.column for b in blocks)
    rows = min(b.row for b in blocks), max(b.row for b in blocks)
    windows = [survey.cover[b].window for b in blocks if b.column in columns or b.row in rows]
    lefts, tops, rights, bottoms = zip(*windows, strict=True)
    return Window(min(lefts), min(tops), max(rights), max(bottoms))


def _chunks(extent: Window) -> Iterator[Window]:
    for top in range(extent.top, extent.bottom, CHUNK_PX):
        for left in range(extent.left, extent.right, CHUNK_PX):
            right, bottom = min(left + CHUNK_PX, extent.right), min(top + CHUNK_PX, extent.bottom)
            yield Window(left, top, right, bottom)
