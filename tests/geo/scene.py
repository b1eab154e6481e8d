"""A small picture with a place, and the ways to write and read it that the tests share."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import rasterio
import rasterio.warp
import shapely
from affine import Affine

from landwatch_geo.blocks import read_window
from landwatch_geo.gather import gather_surveys
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import ImageryOptions, open_orthophoto
from landwatch_geo.standardise import standardise

GRID = Grid(32636, 0.3, block_px=128)
"""Small blocks, so that every picture has seams to show."""


@dataclass(frozen=True)
class Scene:
    pixels: np.ndarray
    transform: Affine
    crs: str

    @property
    def outline(self):
        rows, columns = self.pixels.shape[:2]
        corners = (0, 0), (columns, 0), (columns, rows), (0, rows)
        return shapely.Polygon([self.transform @ corner for corner in corners])

    def with_pixels(self, pixels):
        return replace(self, pixels=pixels)

    def cut(self, rows, columns):
        moved = self.transform @ Affine.translation(columns.start, rows.start)
        return replace(self, pixels=self.pixels[rows, columns], transform=moved)

    def padded(self, width_px, value):
        pixels = np.pad(self.pixels, [(width_px,) * 2] * 2 + [(0, 0)], constant_values=value)
        moved = self.transform @ Affine.translation(-width_px, -width_px)
        return replace(self, pixels=pixels, transform=moved)

    def with_alpha(self):
        return self.with_pixels(np.dstack([self.pixels, np.full_like(self.pixels[..., 0], 255)]))

    def warped(self, crs, transform=None, shape=None):
        """By GDAL, with alpha, so that it is a check on our own resampling."""
        rows, columns = self.pixels.shape[:2]
        if transform is None:
            transform, *size = rasterio.warp.calculate_default_transform(
                self.crs, crs, columns, rows, *self.outline.bounds
            )
            shape = size[::-1]
        out = np.zeros((4, *shape), np.uint8)
        rasterio.warp.reproject(
            self.with_alpha().pixels.transpose(2, 0, 1),
            out,
            src_transform=self.transform,
            src_crs=self.crs,
            dst_transform=transform,
            dst_crs=crs,
            resampling=rasterio.warp.Resampling.cubic,
        )
        return Scene(out.transpose(1, 2, 0), transform, crs)

    def write(self, path, *, mask=None, colours=None, palette=None, overviews=None, **profile):
        rows, columns, count = self.pixels.shape
        profile = {"driver": "GTiff", "crs": self.crs, "transform": self.transform} | profile
        path.parent.mkdir(parents=True, exist_ok=True)
        size = {"height": rows, "width": columns, "count": count, "dtype": self.pixels.dtype}
        tags = profile.pop("tags", {})
        with rasterio.open(path, "w", **size, **profile) as dataset:
            if colours:
                dataset.colorinterp = [rasterio.enums.ColorInterp[name] for name in colours.split()]
            if palette:
                dataset.write_colormap(1, palette)
            dataset.write(self.pixels.transpose(2, 0, 1))
            dataset.update_tags(**tags)
            if mask is not None:
                dataset.write_mask(mask)
        if overviews:
            with rasterio.open(path, "r+") as dataset:
                dataset.build_overviews([2, 4, 8], rasterio.enums.Resampling[overviews])
        return path


def draw_scene(size_m=(72, 60), resolution_m=0.1, crs=GRID.crs, corner=(330_000.0, 3_400_000.0)):
    """Coloured roofs on grainy ground. No pixel is near black or white."""
    random = np.random.default_rng(1)
    columns, rows = (round(metres / resolution_m) for metres in size_m)
    coarse = random.integers(90, 150, (8, 8, 3), np.uint8)
    pixels = cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_LINEAR)
    for _ in range(int(size_m[0] * size_m[1] / 100)):
        start = random.uniform(0, size_m) / resolution_m
        end = start + random.uniform(3, 9, 2) / resolution_m
        colour = random.integers(60, 200) + random.integers(-5, 6, 3) * 4
        cv2.rectangle(pixels, start.astype(int), end.astype(int), colour.tolist(), cv2.FILLED)
    pixels += random.integers(0, 24, (rows, columns, 1), np.uint8)
    transform = Affine.translation(*corner) @ Affine.scale(resolution_m, -resolution_m)
    return Scene(pixels, transform, crs)


def read_blocks(paths, scratch, grid=GRID, **options):
    (survey,) = gather_surveys(paths, scratch)
    return dict(standardise(open_orthophoto(survey.images, ImageryOptions(**options)), grid))


def read_around(scene, paths, scratch, grid=GRID, **options):
    """The files on the grid, over the scene's ground and 15 m around it."""
    window = grid.window_around(scene.outline.buffer(15))
    return read_window(read_blocks(paths, scratch, grid, **options), grid, window).pixels
