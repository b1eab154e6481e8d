"""A survey as a Cloud Optimised GeoTIFF in Web Mercator, for display only."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
import rasterio.shutil
import shapely
from affine import Affine

from landwatch_geo.grid import Grid
from landwatch_geo.imagery import Orthophoto
from landwatch_geo.standardise import standardise

FINEST_M = 0.1
JPEG_QUALITY = 85


def write_cog(orthophoto: Orthophoto, path: Path, shift_m: tuple[float, float] = (0, 0)) -> None:
    """JPEG tiles with a mask and overviews. `shift_m`, east and north, is taken off it."""
    stretch = 1 / math.cos(math.radians(orthophoto.centre[1]))
    grid = Grid(3857, max(orthophoto.resolution_m, FINEST_M) * stretch, block_px=1024)
    frames = [source.placement.outline(grid.crs) for source in orthophoto.sources]
    whole = grid.window_around(shapely.GeometryCollection(frames))
    moved = Affine.translation(*np.multiply(shift_m, -stretch))
    with (
        TemporaryDirectory(prefix="landwatch-") as scratch,
        rasterio.Env(COG_TMP_COMPRESSION="NONE"),
    ):
        # The COG driver can only copy, so the blocks first go to a plain, sparse GeoTIFF.
        with rasterio.open(
            Path(scratch, "plain.tif"),
            "w+",
            driver="GTiff",
            height=whole.shape[0],
            width=whole.shape[1],
            count=4,
            dtype="uint8",
            crs=grid.crs,
            transform=moved @ grid.transform(whole),
            photometric="RGB",
            alpha="YES",
            tiled=True,
            sparse_ok=True,
            bigtiff="YES",
        ) as plain:
            for _, raster in standardise(orthophoto, grid):
                if part := raster.cropped(whole):
                    plain.write(
                        part.pixels.transpose(2, 0, 1),
                        window=rasterio.windows.Window.from_slices(*part.window.within(whole)),
                    )
        rasterio.shutil.copy(
            plain.name,
            path,
            driver="COG",
            compress="JPEG",
            quality=JPEG_QUALITY,
            overview_resampling="AVERAGE",
            sparse_ok=True,
            bigtiff="IF_SAFER",
        )
