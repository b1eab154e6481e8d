"""Checks that every form of an orthophoto gives the buildings that the clean file gives.

usage: python -m benchmarks.imagery_forms ORTHOPHOTO

Prints a Markdown table of the IoU of each form's `buildings.geojson` with the clean file's.
"""

import sys
import tempfile
from pathlib import Path

import geopandas
import numpy
import rasterio
import shapely
from click.testing import CliRunner

from landwatch.cli import main as landwatch
from landwatch.options import IMAGERY
from tests.geo.imagery_forms import FORMS, write_form
from tests.geo.scene import Scene

LEAST_IOU = 0.9


def buildings(paths, options, out):
    flags = [
        f"{IMAGERY[name][0].split()[0]}={','.join(map(str, numpy.ravel(value)))}"
        for name, value in options.items()
    ]
    arguments = ["run", *map(str, paths), *flags, "--out", str(out)]
    result = CliRunner().invoke(landwatch, arguments, catch_exceptions=False)
    if result.exit_code:
        sys.exit(result.output)
    return shapely.union_all(geopandas.read_file(out / "buildings.geojson").geometry)


def main(orthophoto):
    with rasterio.open(orthophoto) as dataset:
        pixels = dataset.read([1, 2, 3]).transpose(1, 2, 0).copy()
        scene = Scene(pixels, dataset.transform, dataset.crs.to_string())
    with tempfile.TemporaryDirectory() as scratch:
        clean = buildings([scene.write(Path(scratch, "clean.tif"))], {}, Path(scratch, "out"))
    print("| Form | IoU |\n| --- | --- |")
    worst = 1.0
    for name in FORMS:
        with tempfile.TemporaryDirectory() as scratch:
            found = buildings(*write_form(name, scene, Path(scratch)), Path(scratch, "out"))
        iou = found.intersection(clean).area / found.union(clean).area
        worst = min(worst, iou)
        print(f"| {name} | {iou:.3f} |", flush=True)
    return worst < LEAST_IOU


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
