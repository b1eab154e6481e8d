"""The forms that imagery comes in. Each writes a scene into a folder, as some program would.

A form gives the paths to name, or those and the options that the files need.
"""

import itertools
import shutil

import cv2
import numpy as np
import pyproj
import rasterio
from affine import Affine
from rasterio.control import GroundControlPoint

TILED = {"tiled": True, "blockxsize": 256, "blockysize": 256}
JPEG = {"compress": "JPEG", "photometric": "YCBCR", "jpeg_quality": 90}
RGBA = {"photometric": "RGB", "alpha": "YES"}
UNPLACED = {"crs": None, "transform": None}
COLLAR_PX = 75


def tiff(change=lambda scene: scene, **profile):
    return lambda scene, folder: [change(scene).write(folder / "ortho.tif", **profile)]


def values(convert, **profile):
    return tiff(lambda scene: scene.with_pixels(convert(scene.pixels)), **profile)


def collared(value, convert=lambda pixels: pixels, **profile):
    return tiff(lambda s: s.with_pixels(convert(s.pixels)).padded(COLLAR_PX, value), **profile)


def masked(internal, **profile):
    def write(scene, folder):
        mask = scene.with_alpha().padded(COLLAR_PX, 0).pixels[..., 3]
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
            return [scene.padded(COLLAR_PX, 0).write(folder / "ortho.tif", mask=mask, **profile)]

    return write


def with_alpha(scene):
    return scene.with_alpha().padded(COLLAR_PX, 0)


def centre_of(scene):
    to_degrees = pyproj.Transformer.from_crs(scene.crs, 4326, always_xy=True)
    return to_degrees.transform(*scene.outline.centroid.coords[0])


def projected(crs):
    """`crs` may use {lon}, {lat}, and {zone} for the next UTM zone."""

    def change(scene):
        lon, lat = centre_of(scene)
        zone = (32600 if lat > 0 else 32700) + int((lon + 180) // 6) + 2
        return scene.warped(crs.format(lon=round(lon, 1), lat=round(lat, 1), zone=zone))

    return tiff(change, **RGBA)


def rotated(scene):
    rows, columns = scene.pixels.shape[:2]
    side = int(np.hypot(rows, columns)) + 2
    turn = Affine.translation(columns / 2, rows / 2) @ Affine.rotation(30)
    transform = scene.transform @ turn @ Affine.translation(-side / 2, -side / 2)
    return scene.warped(scene.crs, transform, (side, side))


def south_up(scene):
    flipped = scene.transform @ Affine.translation(0, len(scene.pixels)) @ Affine.scale(1, -1)
    return type(scene)(scene.pixels[::-1], flipped, scene.crs)


def oblong(scene):
    rows, columns = scene.pixels.shape[:2]
    pixels = cv2.resize(scene.pixels, (columns, rows // 2), interpolation=cv2.INTER_AREA)
    return type(scene)(pixels, scene.transform @ Affine.scale(1, rows / len(pixels)), scene.crs)


def control_points(scene, folder):
    rows, columns = scene.pixels.shape[:2]
    places = itertools.product(np.linspace(0, columns, 3), np.linspace(0, rows, 3))
    gcps = [GroundControlPoint(row, col, *(scene.transform @ (col, row))) for col, row in places]
    return [scene.write(folder / "ortho.tif", transform=None, gcps=gcps)]


def palette(scene, folder):
    from PIL import Image

    picture = Image.fromarray(scene.pixels)
    picture = picture.quantize(palette=picture.quantize(256))  # Dithered, as GDAL's rgb2pct does.
    table = dict(enumerate(map(tuple, np.reshape(picture.getpalette(), (-1, 3)).tolist())))
    indexed = scene.with_pixels(np.asarray(picture)[..., None])
    return [indexed.write(folder / "ortho.tif", palette=table, photometric="PALETTE")]


def picture(name, driver, sidecar, **profile):
    """`sidecar` is where its place is kept: a world file with or without a .prj, or .aux.xml."""

    def write(scene, folder):
        path = scene.write(folder / name, driver=driver, worldfile=sidecar != "aux", **profile)
        if sidecar == "aux":
            return [path]
        path.with_name(name + ".aux.xml").unlink()
        path.with_suffix(".wld").rename(path.with_suffix(f".{name[-3]}{name[-1]}w"))
        if sidecar == "prj":
            path.with_suffix(".prj").write_text(pyproj.CRS(scene.crs).to_wkt("WKT1_ESRI"))
        return [path], {} if sidecar == "prj" else {"crs": scene.crs}

    return write


def jpeg_2000(scene, folder):
    return [scene.write(folder / "ortho.jp2", driver="JP2OpenJPEG", quality=40)]


def map_view(by):
    def write(scene, folder):
        view = scene.warped("EPSG:3857") if by != "metres" else scene
        path = view.write(folder / "view.png", driver="PNG", **UNPLACED)
        if by == "metres":
            return [path], {"bounds": view.outline.bounds, "crs": view.crs}
        if by == "bounds":
            to_degrees = pyproj.Transformer.from_crs(3857, 4326, always_xy=True)
            return [path], {"bounds": to_degrees.transform_bounds(*view.outline.bounds)}
        resolution_m = view.transform.a * np.cos(np.radians(centre_of(view)[1]))
        return [path], {"centre": centre_of(view), "resolution_m": resolution_m}

    return write


def tiles(given_as, overlap_px=0, change=lambda scene: scene):
    def write(scene, folder):
        scene = change(scene)
        edges = [np.linspace(0, size, 4).astype(int) for size in scene.pixels.shape[:2]]
        spans = [[slice(a, b + overlap_px) for a, b in itertools.pairwise(e)] for e in edges]
        paths = [
            scene.cut(rows, columns).write(folder / "flight" / f"tile {number}.TIF")
            for number, (rows, columns) in enumerate(itertools.product(*spans))
        ]
        if given_as == "zip":
            return [folder / shutil.make_archive(folder / "مسح 드론", "zip", folder, "flight")]
        return paths if given_as == "files" else [folder / "flight"]

    return write


def deep(factor, dtype="uint16"):
    return lambda pixels: (pixels * float(factor)).round(5).astype(dtype)


FORMS = {
    "RGBA in deflate tiles, with overviews (OpenDroneMap)": tiff(
        with_alpha, **RGBA, **TILED, compress="DEFLATE", overviews="average"
    ),
    "RGBA in LZW strips (Pix4D)": tiff(with_alpha, **RGBA, compress="LZW", predictor=2),
    "RGBA in JPEG tiles, BigTIFF (Metashape)": tiff(
        with_alpha, **RGBA, **TILED, compress="JPEG", jpeg_quality=90, bigtiff="YES"
    ),
    "RGBA with a no-data value too (DJI Terra)": tiff(with_alpha, **RGBA, **TILED, nodata=0),
    "JPEG tiles with a mask": masked(True, **JPEG, **TILED),
    "JPEG strips": tiff(**JPEG),
    "WebP tiles": tiff(compress="WEBP", webp_level=90, **TILED),
    "One band after another": tiff(interleave="band", compress="DEFLATE"),
    "Nearest-neighbour overviews": tiff(**TILED, overviews="nearest"),
    "A .msk file": masked(False),
    "No-data 0": collared(0, nodata=0),
    "No-data 255": collared(255, nodata=255),
    "No-data 0 in JPEG": collared(0, nodata=0, **JPEG),
    "Undeclared black border": collared(0),
    "Undeclared white border": collared(255),
    "Undeclared black border in JPEG": collared(0, **JPEG),
    "Undeclared white border in JPEG": collared(255, **JPEG),
    "Undeclared white border, in tiles": tiles("folder", change=lambda s: s.padded(COLLAR_PX, 255)),
    "Palette": palette,
    "Blue, green, red": values(
        lambda p: p[..., ::-1], colours="blue green red", photometric="MINISBLACK"
    ),
    "Five bands": values(lambda p: np.dstack([p, p[..., :2] // 2]), photometric="RGB"),
    "16-bit": values(deep(257)),
    "12-bit in 16, untagged": values(deep(4095 / 255)),
    "12-bit in 16, with a white border": collared(65535, deep(4095 / 255)),
    "16-bit with alpha": tiff(
        lambda s: (a := with_alpha(s)).with_pixels(deep(257)(a.pixels)), **RGBA
    ),
    "Float 0 to 1, with NaN": collared(np.nan, deep(1 / 255, "float32")),
    "Float 0 to 255, no-data -10000": collared(-10000, deep(1, "float32"), nodata=-10000),
    "Degrees": projected("EPSG:4326"),
    "Web Mercator": projected("EPSG:3857"),
    "US survey feet": projected("+proj=tmerc +lon_0={lon} +lat_0={lat} +datum=WGS84 +units=us-ft"),
    "The next UTM zone": projected("EPSG:{zone}"),
    "Rotated 30°": tiff(rotated, **RGBA),
    "South up": tiff(south_up),
    "Pixels that are not square": tiff(oblong),
    "Ground control points only": control_points,
    "JPEG with .jgw and --crs": picture("ortho.jpg", "JPEG", "world", quality=90),
    "JPEG with .aux.xml": picture("ORTHO.JPG", "JPEG", "aux", quality=90),
    "PNG with .pgw and .prj": picture("ortho.png", "PNG", "prj", zlevel=1),
    "JPEG 2000": jpeg_2000,
    "Map view with --bounds in degrees": map_view("bounds"),
    "Map view with --bounds and --crs": map_view("metres"),
    "Map view with --centre and --resolution": map_view("centre"),
    "Nine tiles, named one by one": tiles("files"),
    "A folder of overlapping tiles": tiles("folder", overlap_px=20),
    "A zip of tiles": tiles("zip"),
}


def write_form(name, scene, folder):
    written = FORMS[name](scene, folder)
    return written if isinstance(written, tuple) else (written, {})
