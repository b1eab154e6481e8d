"""Times reading imagery and a large register, in several forms, each in a fresh process.

usage: python -m benchmarks.reading ORTHOPHOTO

The imagery is the orthophoto's pixels written again. Prints a Markdown table.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import geopandas
import numpy as np
import pyogrio
import rasterio
import shapely
from affine import Affine

from landwatch_contracts.enums import LayerKind
from landwatch_geo.gather import gather_surveys
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import open_orthophoto
from landwatch_geo.layer_reader import read_layer
from landwatch_geo.standardise import standardise
from tests.geo.imagery_forms import JPEG, RGBA, TILED
from tests.geo.scene import Scene

DEFLATE = {"compress": "DEFLATE", "zlevel": 1, "predictor": 2}


def write_imagery(orthophoto, folder):
    with rasterio.open(orthophoto) as dataset:
        pixels = dataset.read([1, 2, 3]).transpose(1, 2, 0).copy()
        scene = Scene(pixels, dataset.transform, dataset.crs)
    turned = Scene(pixels, scene.transform @ Affine.rotation(2), scene.crs)
    finer = scene.transform @ Affine.scale(0.03 / scene.transform.a)
    fine = Scene(scene.with_alpha().pixels, finer, scene.crs)
    rows, columns = (size // 20 for size in pixels.shape[:2])
    for row, column in np.ndindex(20, 20):
        tile = scene.cut(
            slice(row * rows, (row + 1) * rows), slice(column * columns, (column + 1) * columns)
        )
        tile.write(folder / f"tiles/{row}_{column}.tif", **JPEG, **TILED)
    return {
        "As it is": orthophoto,
        "Turned 2°, JPEG tiles": turned.write(folder / "turned.tif", **JPEG, **TILED),
        "Deflate strips": scene.write(folder / "strips.tif", **DEFLATE),
        "400 files": folder / "tiles",
        "As 3 cm RGBA": fine.write(folder / "fine.tif", **RGBA, **TILED, **DEFLATE),
        "The same with overviews": fine.write(
            folder / "levels.tif", **RGBA, **TILED, **DEFLATE, overviews="average"
        ),
        "As a diagonal corridor": write_corridor(scene.with_alpha(), folder / "corridor.tif"),
    }


def write_corridor(scene, path, rows=512, columns=1024):
    """The scene cut into steps and laid corner to corner, in a sparse file."""
    steps = [
        scene.pixels[top * rows :, left * columns :][:rows, :columns]
        for top, left in np.ndindex(len(scene.pixels) // rows, scene.pixels.shape[1] // columns)
    ]
    side = (len(steps) + 1) * rows
    form = {"count": 4, "dtype": "uint8", "sparse_ok": True, **RGBA, **TILED, **DEFLATE}
    with rasterio.open(
        path, "w", width=side, height=side, crs=scene.crs, transform=scene.transform, **form
    ) as dataset:
        for start, step in zip(range(0, side, rows), steps, strict=False):
            dataset.write(
                step.transpose(2, 0, 1), window=((start, start + rows), (start, start + columns))
            )
    return path


def write_registers(folder):
    x, y = np.mgrid[:1000, :1000].reshape(2, -1) * 20.0 + [[330_000], [3_400_000]]
    ids = [f"B{number:07}" for number in range(len(x))]
    frame = geopandas.GeoDataFrame(
        {"id": ids}, geometry=shapely.box(x, y, x + 10, y + 12), crs=32636
    )
    frame.to_parquet(folder / "register.parquet")
    for suffix in ("gpkg", "shp"):
        pyogrio.write_dataframe(frame, folder / f"register.{suffix}", use_arrow=True)
    frame = frame.to_crs(4326)
    pyogrio.write_dataframe(frame, folder / "register.geojson", RFC7946=True)
    frame.to_wkt(rounding_precision=7).to_csv(folder / "register.csv", index=False)
    suffixes = "gpkg", "parquet", "shp", "geojson", "csv"
    return {f"1,000,000 buildings, .{end}": folder / f"register.{end}" for end in suffixes}


def measure(path):
    cpu, wall = time.process_time(), time.perf_counter()
    if path.stem == "register":
        read_layer(LayerKind.REGISTER, path)
    else:
        orthophoto = open_orthophoto(gather_surveys([path], path.parent)[0].images)
        for _ in standardise(orthophoto, Grid.at(*orthophoto.centre, 0.3)):
            pass
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return f"{time.process_time() - cpu:.1f} | {time.perf_counter() - wall:.1f} | {peak_mb:,}"


def main(orthophoto):
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, fresh:
        cases = fresh.submit(write_imagery, orthophoto, Path(scratch)).result()
        cases |= fresh.submit(write_registers, Path(scratch)).result()
        print("| Input | CPU, s | Wall, s | Peak memory, MB |\n| --- | --- | --- | --- |")
        for name, path in cases.items():
            print(f"| {name} | {fresh.submit(measure, path).result()} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
