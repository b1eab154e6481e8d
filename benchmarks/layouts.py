"""Times the whole of `landwatch run` on one orthophoto in several layouts, and on empty farmland.

usage: python -m benchmarks.layouts ORTHOPHOTO
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio

from benchmarks.process import measure
from benchmarks.reading import write_imagery
from tests.geo.imagery_forms import JPEG, TILED
from tests.geo.scene import Scene


def write_farmland(orthophoto: Path, path: Path) -> Path:
    """Drawn rows of crops, on the orthophoto's own ground."""
    with rasterio.open(orthophoto) as dataset:
        (height, width), transform, crs = dataset.shape, dataset.transform, dataset.crs
    rows = np.array([90, 125, 60]) + 20 * np.sin(np.arange(width) / 3)[:, None]
    grain = np.random.default_rng(0).integers(0, 24, (height, width, 1), np.uint8)
    return Scene(rows.astype(np.uint8) + grain, transform, crs).write(path, **JPEG, **TILED)


def main(orthophoto: Path, scratch: Path) -> None:
    # A child's peak memory starts at its parent's, so another process holds the pixels.
    with multiprocessing.get_context("spawn").Pool(1) as writer:
        cases = writer.apply(write_imagery, (orthophoto, scratch))
        cases["Empty farmland"] = writer.apply(write_farmland, (orthophoto, scratch / "farm.tif"))
    for name, path in cases.items():
        command = sys.executable, "-m", "landwatch", "run", path, "--out", scratch / "out"
        print(f"{name}: {measure(*command)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
