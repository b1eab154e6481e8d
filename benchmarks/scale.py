"""Times `landwatch run` on ten times the area, and the audit of a very large register.

usage: python -m benchmarks.scale ORTHOPHOTO

The large survey is the orthophoto laid out five by two. A second date is the same pixels, 3 m off.
The register holds the large survey's own footprints, and copies of them on ground nearby.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import geopandas
import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.windows import Window

from benchmarks.process import Cost, measure

ACROSS, DOWN = 5, 2
REGISTER_ENTRIES = 1_000_000
ROWS_AT_ONCE = 1024


def write_dates(orthophoto: Path, across: int, down: int, folder: Path) -> list[Path]:
    folder.mkdir()
    first, second = folder / "2026-01-01.tif", folder / "2026-02-01.tif"
    with rasterio.open(orthophoto) as source:
        height, width = source.shape
        size = {"width": width * across, "height": height * down, "bigtiff": "yes"}
        with rasterio.open(first, "w", **source.profile | size) as target:
            for top in range(0, target.height, ROWS_AT_ONCE):
                rows = np.arange(top, min(top + ROWS_AT_ONCE, target.height)) % height
                runs = np.split(rows, np.flatnonzero(np.diff(rows) < 0) + 1)
                strip = np.hstack(
                    [source.read(window=Window(0, r[0], width, len(r))) for r in runs]
                )
                target.write(np.tile(strip, across), window=Window(0, top, target.width, len(rows)))
    with rasterio.open(shutil.copy(first, second), "r+") as moved:
        moved.transform = Affine.translation(3, 0) @ moved.transform
    return [first, second]


def write_register(buildings: Path, path: Path) -> int:
    roofs = geopandas.read_file(buildings).geometry
    roofs = roofs.to_crs(roofs.estimate_utm_crs())
    step_m = 1000 + np.ptp(roofs.total_bounds.reshape(2, 2), axis=0)
    copies = [roofs.to_numpy()]
    simple = shapely.oriented_envelope(copies[0])
    while sum(map(len, copies)) < REGISTER_ENTRIES:
        offset = step_m * divmod(len(copies), 8)
        copies.append(shapely.transform(simple, lambda xy, offset=offset: xy + offset))
    geopandas.GeoSeries(np.concatenate(copies)[:REGISTER_ENTRIES], crs=roofs.crs).to_file(path)
    return len(roofs)


def main(orthophoto: Path, scratch: Path) -> None:
    out = scratch / "out"

    def run(*arguments: object, repeats: int = 1) -> Cost:
        return measure(
            sys.executable, "-m", "landwatch", "run", *arguments, "--out", out, repeats=repeats
        )

    small = write_dates(orthophoto, 1, 1, scratch / "small")
    large = write_dates(orthophoto, ACROSS, DOWN, scratch / "large")
    for dates in 2, 1:
        one, ten = run(*small[:dates], repeats=3), run(*large[:dates])
        print(
            f"{dates} date(s): {one}; 10 × the area: {ten}; {ten.seconds / one.seconds:.1f} ×",
            flush=True,
        )
    covered = write_register(out / "buildings.geojson", register := scratch / "register.gpkg")
    cost = run(large[0], "--register", register)
    audit_s = json.loads((out / "summary.json").read_text())["stage_seconds"]["ledger-audit"]
    print(f"{covered:,} of {REGISTER_ENTRIES:,} entries on the site: {cost}; audit {audit_s:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
