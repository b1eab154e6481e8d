"""Blocks a second with one and with two segment workers, and what a km² costs each service.

python -m benchmarks.scaling [--side-m 2300] [--rounds 2] [--costs-of IMAGE...]
"""

import argparse
import os
import shutil
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import shapely
from sqlmodel import select

from benchmarks import stack_meter as meter
from landwatch.client import Client
from landwatch.synthetic import draw_site
from landwatch_analysis.segment import segment_block
from landwatch_contracts.routes import Service
from landwatch_geo.grid import Grid
from landwatch_models.model import load_model
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BucketBlocks
from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home
from landwatch_platform.local.stack import up
from landwatch_platform.settings import Settings
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Backends
from landwatch_platform.worker import FETCH_S

WORKERS = ("segment.0", "segment.1")
SERVERS = ("nats", "postgres", "minio")


def preparations(home: Home, site: str) -> Sequence[Preparation]:
    with Backends(Settings(**home.settings()), "benchmark").work() as work:
        return work.session.exec(select(Preparation).where(Preparation.site == site)).all()


def drain(home: Home, site: str, image: Path, workers: Sequence[str]) -> tuple[float, Counter[str]]:
    """Blocks a second, and CPU seconds a block, from a queue that is full before they start."""
    ids = (supervision.processes(home) or {})["segment"]
    for process in ids:
        os.kill(process, signal.SIGSTOP)
    time.sleep(FETCH_S)  # Their requests for a message run out.
    try:
        with Client(home.portal_url, home.token) as client:
            client.upload(site, [image])
        (prepared,) = meter.wait(lambda: preparations(home, site), 1)
        time.sleep(1)
        before = meter.cpu_seconds(home)
    finally:
        for process in ids:
            os.kill(process, signal.SIGCONT)
    blocks = len(prepared.image_blocks)
    meter.wait(lambda: sum(len(meter.handled(home, w, site)) for w in workers) >= blocks, 1)
    spent = meter.cpu_seconds(home) - before
    starts, ends = zip(*(s for w in workers for s in meter.handled(home, w, site)), strict=True)
    return blocks / (max(ends) - min(starts)), Counter({n: s / blocks for n, s in spent.items()})


def stage_alone(home: Home, site: str) -> str:
    """The same blocks with no service around them, which shows what the machine itself allows."""
    (row,), model = preparations(home, site), load_model()
    store = Backends(Settings(**home.settings()), "benchmark").store
    images = dict(BucketBlocks(store, keys.images(row.id), row.image_blocks))
    wall_s, cpu_s = {}, {}
    for count in (2, 1):
        started = time.perf_counter(), time.process_time()
        with ThreadPoolExecutor(count) as threads:
            list(
                threads.map(lambda b: segment_block(images[b], b, Grid(**row.grid), model), images)
            )
        wall_s[count], cpu_s[count] = (
            time.perf_counter() - started[0],
            time.process_time() - started[1],
        )
    return (
        f"The stage alone takes {cpu_s[1] / len(images) * 1000:.0f} ms of CPU a block, and is "
        f"{wall_s[1] / wall_s[2]:.2f} times as fast in two threads."
    )


def scaling(home: Home, image: Path, rounds: int) -> None:
    meter.switch(home, False, *WORKERS)
    best = {}
    for number in range(rounds):
        for count in (1, 2):
            meter.switch(home, True, *WORKERS[:count])
            drain(home, f"warm-{number}-{count}", image, WORKERS[:count])  # Models and memory.
            rate, spent = drain(home, f"scale-{number}-{count}", image, WORKERS[:count])
            meter.switch(home, False, *WORKERS[:count])
            best[count] = max(rate, best.get(count, 0))
            shares = ", ".join(f"{n} {spent[n] * 1000:.0f}" for n in ("segment", *SERVERS))
            print(
                f"{count} worker(s): {rate:.2f} blocks/s. ms of CPU a block: {shares}", flush=True
            )
    print(f"Two workers are {best[2] / best[1]:.2f} times as fast as one.")
    print(stage_alone(home, "scale-0-1"))


def costs(home: Home, images: Sequence[Path]) -> None:
    """Of the last image, which is compared with the others."""
    with Client(home.portal_url, home.token) as client:
        for image in images:
            before, stored = meter.cpu_seconds(home), _stored_bytes(home)
            (survey,) = client.wait(*client.upload("costs", [image]))
            meter.wait(lambda: all(s.has_cog for s in client.surveys("costs")), 2)
    spent, peaks = meter.cpu_seconds(home) - before, meter.peak_gb(home)
    (row,) = (row for row in preparations(home, "costs") if row.survey == survey.id)
    km2 = shapely.from_wkb(row.coverage_wkb).area / 1e6
    print(f"{km2:.2f} km² in {survey.blocks} blocks. For each km²:")
    for name, peak in peaks.items():
        print(f"  {name:14} {spent[name] / km2:6.2f} s of CPU (peak {peak:.2f} GB)")
    for name, size in (_stored_bytes(home) - stored).items():
        print(f"  {name:14} {size / km2 / 1e6:6.2f} MB")


def _stored_bytes(home: Home) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for path in (bucket := home.folder / "minio/data/landwatch").rglob("*"):
        steps = path.relative_to(bucket).parts
        sizes["cog" if "cog.tif" in steps else steps[0]] += path.is_file() and path.stat().st_size
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side-m", type=float, default=2300)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--costs-of", type=Path, nargs="+", help="In place of the synthetic site.")
    options = parser.parse_args()
    os.environ |= dict.fromkeys(
        ("LANDWATCH_LANES", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
    )
    os.environ |= {"LANDWATCH_BLOCKS_IN_FLIGHT": "100000"}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        images = (
            options.costs_of or draw_site(folder, size_m=options.side_m, resolution_m=0.3).images
        )
        needed = {Service.INGEST: 1, Service.PREPROCESS: 1, Service.SEGMENT: 2, Service.PORTAL: 1}
        runs = [
            (dict.fromkeys(Service, 0) | needed, lambda h: scaling(h, images[0], options.rounds))
        ]
        for copies, run in [*runs * bool(options.rounds), ({}, lambda h: costs(h, images))]:
            home = up(folder / "home", copies)
            try:
                run(home)
            finally:
                supervision.stop(home)
                shutil.rmtree(home.folder)


if __name__ == "__main__":
    main()
