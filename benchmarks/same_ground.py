"""Checks that position and CRS do not change the result.

usage: python -m benchmarks.same_ground ORTHOPHOTO...

Each orthophoto is compared with itself shifted, turned 0.2°, darkened, recompressed and cropped.
Then the synthetic site's areas are compared with geodesic ones, in three countries and five CRSs.
"""

import cmath
import json
import sys
import tempfile
from pathlib import Path

import geopandas
import numpy as np
import pyproj
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

import landwatch
from landwatch.synthetic import draw_site

SHIFTS_M = 0.5, 1.3, 3, 7, 11, 15
PLACES = {
    "Egypt": ((31.2, 30.8), (22992, 4326, 3857)),
    "Korea": ((127.0, 37.5), (5186, 4326, 3857)),
    "Norway": ((10.7, 59.9), (25833, 4326, 3857)),
}
GEOD = pyproj.Geod(ellps="WGS84")


def against_itself(image: Path, shift_m: float, scratch: Path) -> tuple[float, list[str]]:
    """How far off the measured shift is, and the kinds of the findings."""
    before, after = scratch / "2026-01-01.tif", scratch / "2026-02-01.tif"
    before.write_bytes(image.read_bytes())
    with rasterio.open(image) as source:
        window = Window(source.width // 10, 0, source.width * 9 // 10, source.height * 9 // 10)
        pixels = (source.read([1, 2, 3], window=window) * 0.7).astype(np.uint8)
        crs, transform = source.crs, source.transform @ Affine.translation(window.col_off, 0)
    centre = transform @ (window.width / 2, window.height / 2)
    place = geopandas.GeoSeries([shapely.Point(centre)], crs=crs)
    shift = cmath.rect(shift_m, shift_m)  # Each distance goes another way.
    moved = place.to_crs(place.estimate_utm_crs()).translate(shift.real, shift.imag).to_crs(crs)[0]
    move = Affine.translation(moved.x - centre[0], moved.y - centre[1]) @ Affine.rotation(
        0.2, centre
    )
    with rasterio.open(
        after, "w", "GTiff", window.width, window.height, 3, crs, move @ transform, "uint8",
        compress="jpeg", jpeg_quality=60, photometric="ycbcr", tiled=True,
    ) as target:  # fmt: skip
        target.write(pixels)
    landwatch.run([before, after], scratch / "out")
    found = json.loads((scratch / "out" / "summary.json").read_text())["surveys"][1]["alignment"]
    features = json.loads((scratch / "out" / "findings.geojson").read_text())["features"]
    error_m = abs(complex(found["east_m"], found["north_m"]) - shift)
    return error_m, [feature["properties"]["kind"] for feature in features]


def area_errors(place: str, epsg: int, scratch: Path) -> tuple[float, float]:
    """The relative errors of the worst footprint's `area_m2`, and of the class areas' sum."""
    site = draw_site(scratch, centre=PLACES[place][0], size_m=130, events=(), resolution_m=0.15)
    with rasterio.open(site.images[0]) as source:
        ground = geopandas.GeoSeries([shapely.box(*source.bounds)], crs=source.crs).to_crs(4326)[0]
        with WarpedVRT(source, crs=f"EPSG:{epsg}", add_alpha=source.count == 3) as warped:
            rasterio.shutil.copy(warped, scratch / "warped.tif", driver="GTiff")
    results = landwatch.run(scratch / "warped.tif")

    def geodesic_m2(shape: shapely.Geometry) -> float:
        return abs(GEOD.geometry_area_perimeter(shapely.orient_polygons(shape))[0])

    houses = results.buildings[results.buildings["area_m2"] > 50]
    worst = max(abs(b.area_m2 / geodesic_m2(b.geometry) - 1) for b in houses.itertuples())
    total_m2 = sum(results.summary["surveys"][0]["class_areas_m2"].values())
    return worst, abs(total_m2 / geodesic_m2(ground) - 1)


def main(images: list[Path]) -> None:
    for image in images:
        for shift_m in SHIFTS_M:
            with tempfile.TemporaryDirectory() as scratch:
                error_m, findings = against_itself(image, shift_m, Path(scratch))
            print(f"{image}, {shift_m} m: off by {error_m:.3f} m; findings {findings}")
    for place, (_, codes) in PLACES.items():
        for epsg in codes:
            with tempfile.TemporaryDirectory() as scratch:
                footprint, total = area_errors(place, epsg, Path(scratch))
            print(f"{place}, EPSG:{epsg}: footprints {footprint:.2%}, all classes {total:.2%}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
