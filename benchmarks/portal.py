"""How fast the portal's lists and tiles answer with 100,000 findings and footprints stored.

    python -m benchmarks.portal [ORTHOPHOTO]

It starts a stack of its own and uploads the orthophoto, by default a synthetic one. Around that it
stores a town's worth of findings and footprints, a tenth of them reviewed, and asks one request at
a time over HTTP, for tiles at random zooms that have something on them.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import morecantile
import numpy as np
import shapely
from geopandas import GeoDataFrame
from sqlalchemy import insert, text

from landwatch.client import Client
from landwatch.demo.stack import temporary_stack
from landwatch.synthetic import draw_site
from landwatch_analysis.findings import COLUMNS
from landwatch_contracts.enums import Kind, Verdict
from landwatch_geo.patches import patch_names
from landwatch_platform import keys
from landwatch_platform.frames import put_frame
from landwatch_platform.settings import Settings
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Audit, Finding
from landwatch_platform.tables.portal import Review
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Backends

COUNT = 100_000
PLOT_M = 18
REQUESTS = 100
SITE = "town"
TILES = morecantile.tms.get("WebMercatorQuad")


def draw_town(lon: float, lat: float) -> GeoDataFrame:
    """A house on every plot of a square 5.7 km wide, which is as crowded as towns get."""
    centre = GeoDataFrame(geometry=[shapely.Point(lon, lat)], crs=4326)
    centre, draw = centre.to_crs(centre.estimate_utm_crs()), np.random.default_rng(0)
    plots = (np.array(np.divmod(draw.permutation(COUNT), 317)).T - 158) * PLOT_M
    xs, ys = (plots + shapely.get_coordinates(centre.geometry) + draw.uniform(0, 3, (COUNT, 2))).T
    houses = shapely.box(xs, ys, *(np.array([xs, ys]) + draw.uniform(6, 14, (2, COUNT))))
    columns = {"area_m2": shapely.area(houses), "confidence": 0.9, "patch": patch_names(xs, ys)}
    return GeoDataFrame(columns, geometry=houses, crs=centre.crs)


def store_town(settings: Settings, town: GeoDataFrame) -> None:
    with Backends(settings, "ledger-audit").work() as work:
        step = Timeline.current(work.session, SITE).steps[-1]
        put_frame(work.store, keys.footprints(step.mapping), town)
        rows = []
        for rank, house in enumerate(town.to_crs(4326).itertuples()):
            own = {
                "id": f"{rank * 2654435761 % 2**32:016x}",
                "kind": random.choice(list(Kind)),
                "verdict": list(Verdict)[rank * 3 // COUNT],
                "area_m2": house.area_m2,
            }
            properties = dict.fromkeys(COLUMNS[:-1]) | own
            properties |= {
                "rule": "forbidden_ground",
                "reason": "A new building on forbidden ground (zone Protected farmland).",
                "patch": house.patch,
                "parcel_id": f"P-{rank}",
                "after_survey": step.survey,
                "after_date": "2026-07-01",
            }
            fixed = {"site": SITE, "rank": rank, "created_at": now(), "reopened_after": 0}
            rows.append(own | fixed | {"properties": properties, "geometry": house.geometry.wkt})
        work.session.execute(insert(Finding), rows)
        work.session.get_one(Audit, SITE).judged_at = now()
    with Backends(settings, "portal").work() as work:
        reviews = [
            {"finding": row["id"], "status": random.choice(["confirmed", "dismissed"])}
            | {"author": "inspector", "created_at": now()}
            for row in random.sample(rows, COUNT // 10)
        ]
        work.session.execute(insert(Review), reviews)
        work.session.execute(text("ANALYZE"))


def requests(town: GeoDataFrame, bounds: list[float]) -> dict[str, Callable[[], str]]:
    houses = shapely.get_coordinates(town.centroid.to_crs(4326)).tolist()

    def tile(name: str, least_zoom: int, scale: int = 1) -> Callable[[], str]:
        def address() -> str:
            surveyed = random.uniform(*bounds[::2]), random.uniform(*bounds[1::2])
            place = surveyed if name in ("imagery", "cover") else random.choice(houses)
            x, y, z = TILES.tile(*place, random.randint(least_zoom, 20))
            return f"tiles/{name}/{z}/{x}/{y}?scale={scale}"

        return address

    return {
        "Queue, first page": lambda: f"queue?verdict={random.choice(list(Verdict))}",
        "Queue, any later page": lambda: f"queue?after={random.randrange(COUNT)}:",
        "Queue, by status and kind": lambda: (
            f"queue?status=confirmed&kind={random.choice(list(Kind))}"
        ),
        "Queue, search": lambda: f"queue?search=P-{random.randrange(COUNT)}",
        "100 findings as GeoJSON": lambda: f"findings?limit=100&offset={random.randrange(80_000)}",
        "100 findings over OGC": lambda: (
            "/ogc/collections/findings/items?limit=100&bbox={},{},{},{}".format(
                *(house := random.choice(houses)), *np.add(house, 0.005)
            )
        ),
        "Site": lambda: "",
        "Dashboard": lambda: "dashboard",
        "Click on the map": lambda: (
            "map/place?overlay=findings&overlay=footprints&lon={}&lat={}".format(
                *random.choice(houses)
            )
        ),
        "Findings tile": tile("findings", 11),
        "Findings tile, 512 px": tile("findings", 11, 2),
        "Footprints tile": tile("footprints", 11),
        "Footprints tile, 512 px": tile("footprints", 11, 2),
        "Imagery tile": tile("imagery", 14),
        "Land cover tile": tile("cover", 14),
    }


def time_requests(client: Client, paths: Iterable[str], **options: Any) -> list[float]:
    """The milliseconds that each takes."""
    times = []
    for path in paths:
        started = time.perf_counter()
        client.http.get(path, **options).raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    return times


def measure(client: Client, asked: dict[str, Callable[[], str]]) -> None:
    print(f"{'Milliseconds':28}{'first':>7}{'p50':>7}{'p95':>7}{'most':>7}")
    for name, address in asked.items():
        paths = (urljoin(f"/api/sites/{SITE}/", address()).rstrip("/") for _ in range(REQUESTS + 1))
        times = time_requests(client, paths)
        figures = times[0], *np.percentile(times[1:], (50, 95, 100))
        print(f"{name:28}" + "".join(f"{figure:7.0f}" for figure in figures), flush=True)


@contextmanager
def served_town(images: Sequence[Path]) -> Iterator[tuple[Client, str, GeoDataFrame, list[float]]]:
    """A stack with the town stored round a survey: its client and token, the town, and the
    survey's bounds.
    """
    random.seed(0)
    with temporary_stack(print) as home, Client(home.portal_url, home.token) as client:
        client.wait(*client.upload(SITE, images))
        while not client.surveys(SITE)[0].has_cog:
            time.sleep(0.5)
        bounds = client.call("GET", f"/sites/{SITE}/map")["bounds"]
        town = draw_town(*bounds[:2])
        store_town(Settings(**home.settings()), town)
        yield client, home.token, town, bounds


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        images = list(map(Path, sys.argv[1:])) or draw_site(Path(scratch), size_m=600).images[:1]
        with served_town(images) as (client, _, town, bounds):
            measure(client, requests(town, bounds))


if __name__ == "__main__":
    main()
