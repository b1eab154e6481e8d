"""How fast `/ogc`, exports and PDFs answer with 100,000 findings and footprints stored.

    python -m benchmarks.gis

It starts a stack of its own, and stores the town of `benchmarks.portal` in it.
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyogrio
import shapely

from benchmarks.portal import SITE, served_town, time_requests
from landwatch.client import Client
from landwatch.synthetic import draw_site
from landwatch_contracts.export_format import ExportFormat

REQUESTS = 40


def measure(client: Client, name: str, address: Callable[[], str], repeats: int) -> None:
    times = time_requests(client, (address() for _ in range(repeats + 1)), timeout=600)
    figures = times[0], *np.percentile(times[1:] or times, (50, 95))
    print(f"{name:36}" + "".join(f"{figure:8.0f}" for figure in figures), flush=True)


def measure_collection(client: Client, collection: str, places: list[list[float]]) -> None:
    started = time.perf_counter()
    everything = pyogrio.read_dataframe(f"OAPIF:{client.http.base_url.join('/ogc')}", collection)
    seconds, ids = time.perf_counter() - started, list(everything["id"])
    items = f"/ogc/collections/{collection}/items"

    def box() -> str:
        x, y = random.choice(places)
        return f"{items}?limit=1000&bbox={x},{y},{x + 0.005},{y + 0.005}"

    asked: dict[str, Callable[[], str]] = {
        "first page of 100": lambda: items,
        "later page of 1,000": lambda: f"{items}?limit=1000&after={random.choice(ids)}",
        "500 m box": box,
        "period": lambda: f"{items}?datetime=2026-01-01T00:00:00Z/..",
    }
    for name, address in asked.items():
        measure(client, f"{collection}, {name}", address, REQUESTS)
    print(f"GDAL read all {len(set(ids)):,} {collection} in {seconds:.1f} s", flush=True)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        served_town(draw_site(Path(scratch)).images[:1]) as (client, token, town, _),
    ):
        pyogrio.set_gdal_config_options({"GDAL_HTTP_USERPWD": f"gis:{token}"})

        print(f"{'Milliseconds':36}{'first':>8}{'p50':>8}{'p95':>8}")
        places = shapely.get_coordinates(town.centroid.to_crs(4326)).tolist()
        for collection in ("findings", "buildings"):
            measure_collection(client, collection, places)
        files = [f"downloads/findings.{suffix}" for suffix in ExportFormat] + ["report.pdf"]
        for name in files:
            measure(client, name, f"/api/sites/{SITE}/{name}".format, 0)
        finding = client.call("GET", f"/sites/{SITE}/findings?limit=1")["features"][0]["id"]
        case_file = f"/api/sites/{SITE}/findings/{finding}/case-file.pdf"
        measure(client, "case-file.pdf", case_file.format, 3)


if __name__ == "__main__":
    main()
