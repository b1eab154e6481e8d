"""Plants errors in real registers, and scores the audit from the files that `landwatch run` writes.

usage: python -m benchmarks.register_errors SURVEY... [--model DIR] [--set NAME=VALUE]...

A SURVEY is a folder with `ortho.tif` and `register.geojson`. Each of five seeds removes a quarter
of the entries, adds a ghost for every ten away from the buildings, and moves the register 1.5 m.
Errors count from 20 m² inside the image.
"""

import tempfile
from collections import Counter
from pathlib import Path

import click
import geopandas
import numpy as np
import rasterio
import shapely
from rasterio.mask import mask
from shapely.affinity import translate

import landwatch
from landwatch_analysis.look import HIDDEN_SHARE
from landwatch_contracts.enums import LandCover

SEEDS = range(5)
OFFSET_M = 1.5
LEAST_ERROR_M2 = 20
MATCH_SHARE = 0.3


def plant(
    true: geopandas.GeoSeries, ground: shapely.Polygon, seed: int
) -> tuple[geopandas.GeoSeries, list, list]:
    """The spoilt register, the buildings taken out of it, and the ghosts put into it."""
    random = np.random.default_rng(seed)
    removed = random.permutation(len(true)) < len(true) // 4
    taken, ghosts = true.union_all().buffer(3), []
    while len(ghosts) < len(true) // 10:
        shape = true.iloc[random.integers(len(true))]
        place = random.uniform(true.total_bounds[:2], true.total_bounds[2:])
        ghost = translate(shape, *(place - shape.centroid.coords[0]))
        if ghost.area >= LEAST_ERROR_M2 and ground.contains(ghost) and not taken.intersects(ghost):
            ghosts.append(ghost)
            taken |= ghost.buffer(3)
    angle = random.uniform(0, 2 * np.pi)
    spoilt = geopandas.GeoSeries([*true[~removed], *ghosts], crs=true.crs)
    spoilt = spoilt.translate(OFFSET_M * np.cos(angle), OFFSET_M * np.sin(angle))
    return spoilt, list(true[removed].intersection(ground)), ghosts


def count(findings: geopandas.GeoDataFrame, removed: list, ghosts: list) -> Counter[str]:
    total: Counter[str] = Counter()
    true = np.zeros(len(findings), bool)
    for kind, planted in ("unregistered_building", removed), ("missing_building", ghosts):
        for shape in filter(None, planted):
            shared = findings.intersection(shape).area * (findings["kind"] == kind)
            true |= shared >= MATCH_SHARE * np.minimum(findings.area, shape.area)
            if shape.area >= LEAST_ERROR_M2:
                caught = int(shared.sum() >= MATCH_SHARE * shape.area)
                total.update({"planted": 1, "caught": caught, f"uncaught {kind}": 1 - caught})
    total.update(false=int((~true).sum()))
    total.update(f"false {kind}" for kind in findings["kind"][~true])
    return total


def in_the_open(ghosts: list, land_cover: Path) -> list:
    """The audit rightly calls an entry under trees not seen."""
    with rasterio.open(land_cover) as file:
        trees = [
            (mask(file, [g], crop=True, filled=False)[0] == LandCover.TREE).mean() for g in ghosts
        ]
    return [ghost for ghost, share in zip(ghosts, trees, strict=True) if share < HIDDEN_SHARE]


def describe(total: Counter[str]) -> str:
    details = ", ".join(f"{n} {what}" for what, n in sorted(total.items()) if " " in what)
    return (
        f"{total['caught'] / total['planted']:.1%} of {total['planted']} planted errors caught; "
        f"false findings {total['false'] / total['entries']:.1%} of the entries ({details})"
    )


@click.command(help=__doc__)
@click.argument("surveys", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=Path)
@click.option("--set", "settings", multiple=True)
def main(surveys: tuple[Path, ...], model: Path | None, settings: tuple[str, ...]) -> None:
    thresholds = {name: float(value) for name, value in (s.split("=") for s in settings)}
    for survey in surveys:
        true = geopandas.read_file(survey / "register.geojson").geometry
        true = true.to_crs(true.estimate_utm_crs()).make_valid(method="structure")
        with rasterio.open(image := survey / "ortho.tif") as file:
            ground = geopandas.GeoSeries([shapely.box(*file.bounds)], crs=file.crs).to_crs(
                true.crs
            )[0]
        total: Counter[str] = Counter()
        for seed in SEEDS:
            spoilt, removed, ghosts = plant(true, ground, seed)
            with tempfile.TemporaryDirectory() as scratch:
                register, out = Path(scratch, "register.gpkg"), Path(scratch, "out")
                spoilt.to_file(register)
                landwatch.run(image, out, register=register, model=model, thresholds=thresholds)
                findings = geopandas.read_file(out / "findings.geojson").to_crs(true.crs)
                seen = count(findings, removed, in_the_open(ghosts, out / "landcover.tif"))
            total.update(count(findings, removed, ghosts), entries=len(spoilt))
            total.update(planted_seen=seen["planted"], caught_seen=seen["caught"])
        print(f"{survey.name}: {describe(total)}")
        print(
            f"  without the ghosts under trees: {total['caught_seen'] / total['planted_seen']:.1%}"
        )


if __name__ == "__main__":
    main()
