"""Times `landwatch run` beside geoai's segmentation, as whole processes.

usage: python -m benchmarks.against_geoai ORTHOPHOTO GEOAI_PYTHON [--rates]

Landwatch does the whole job from the file as it is. geoai only segments, and is handed the image
already resampled to the model's resolution. With --rates, only the two segmentation loops are
timed, on the GPU if there is one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import rasterio
import rasterio.shutil
from rasterio.enums import Resampling
from rasterio.vrt import WarpedVRT
from rasterio.warp import calculate_default_transform

from benchmarks.process import measure
from benchmarks.segment_speed import BLOCK_PX
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import open_orthophoto
from landwatch_models.card import read_card

ROOT = Path(__file__).parents[1]
GEOAI_WINDOW_PX, GEOAI_OVERLAP_PX = 512, 256
GEOAI_VARIABLES = {
    "PYTHONPATH": os.pathsep.join(str(ROOT / folder) for folder in ("libs", "contracts")),
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "NO_ALBUMENTATIONS_UPDATE": "1",
}


def resample(image: Path, grid: Grid, out: Path) -> None:
    with rasterio.open(image) as source:
        transform, width, height = calculate_default_transform(
            source.crs, grid.crs, *source.shape[::-1], *source.bounds, resolution=grid.resolution_m
        )
        shape = {"transform": transform, "width": width, "height": height}
        with WarpedVRT(source, crs=grid.crs, resampling=Resampling.average, **shape) as warped:
            rasterio.shutil.copy(warped, out, driver="GTiff", tiled=True)


def compare_processes(image: Path, resampled: Path, geoai: list[Path], grid: Grid) -> None:
    scratch = resampled.parent
    ours = measure(
        sys.executable, "-m", "landwatch", "run", image, "--out", scratch / "out", repeats=5
    )
    print(f"landwatch run: {ours}", flush=True)
    measure(*geoai, "prepare", weights := scratch / "weights.pt", **GEOAI_VARIABLES)
    equal_px = round(GEOAI_WINDOW_PX * (1 - grid.block_px / BLOCK_PX))
    for name, network, overlap_px in (
        ("at its defaults", "own", GEOAI_OVERLAP_PX),
        (f"at our share of overlap ({equal_px} px)", "own", equal_px),
        ("with our network, at its overlap", "ours", GEOAI_OVERLAP_PX),
        ("with our network, at our overlap", "ours", equal_px),
    ):
        arguments = network, resampled, scratch / "classes.tif", weights, overlap_px
        theirs = measure(*geoai, *arguments, **GEOAI_VARIABLES)
        print(f"geoai {name}: {theirs}; {theirs.seconds / ours.seconds:.1f} times ours", flush=True)


def main(image: Path, geoai_python: Path, scratch: Path, rates: bool) -> None:
    grid = Grid.at(*open_orthophoto([image]).centre, read_card().resolution_m)
    resample(image, grid, resampled := scratch / "resampled.tif")
    geoai = [geoai_python, ROOT / "benchmarks" / "geoai_side.py"]
    if rates:
        subprocess.run([sys.executable, "-m", "benchmarks.segment_speed"], check=True)
        command = [*geoai, "rates", resampled, scratch / "classes.tif"]
        subprocess.run(command, env=os.environ | GEOAI_VARIABLES, check=True)
    else:
        compare_processes(image, resampled, geoai, grid)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder), "--rates" in sys.argv)
