"""Scores building change on image pairs, from the files that `landwatch run` writes.

usage: python -m benchmarks.change_pairs PAIRS [--model DIR] [--set NAME=VALUE]...

PAIRS holds folders such as `texas-01`, each with two dated GeoTIFFs and `change.png`.
"""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click
import cv2
import geopandas
import numpy as np
import rasterio
import shapely
from rasterio.features import rasterize

import landwatch

KINDS = ("new_building", "extended_building", "demolished_building")
MATCH_SHARE = 0.3
LEAST_BUILDING_M2 = 25


def count(findings: geopandas.GeoDataFrame, pair: Path) -> Counter[str]:
    truth = cv2.imread(str(pair / "change.png"), cv2.IMREAD_GRAYSCALE) > 127
    with rasterio.open(max(pair.glob("*.tif"))) as image:
        crs, transform = image.crs, image.transform
        ground = geopandas.GeoSeries([shapely.box(*image.bounds)], crs=crs)
    pixel_m2 = ground.to_crs(ground.estimate_utm_crs()).area.iloc[0] / truth.size
    alerts = findings[findings["kind"].isin(KINDS)].to_crs(crs).geometry if len(findings) else []
    said = np.zeros(truth.shape, np.int32)
    if len(alerts):
        rasterize(
            zip(alerts, range(1, len(alerts) + 1), strict=True), out=said, transform=transform
        )
    _, buildings = cv2.connectedComponents(truth.view(np.uint8), connectivity=4)

    def shares(labels: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sizes = np.bincount(labels.ravel())[1:]
        return np.bincount(labels.ravel(), other.ravel())[1:] / np.maximum(sizes, 1), sizes

    real, _ = shares(said, truth)
    alerted, sizes = shares(buildings, said > 0)
    alerted = alerted[sizes * pixel_m2 >= LEAST_BUILDING_M2]
    return Counter(
        shared=int((truth & (said > 0)).sum()),
        pixels=int(truth.sum() + (said > 0).sum()),
        alerts=len(alerts),
        real=int((real >= MATCH_SHARE).sum()),
        buildings=len(alerted),
        alerted=int((alerted >= MATCH_SHARE).sum()),
    )


def describe(total: Counter[str]) -> str:
    return (
        f"pixel F1 {2 * total['shared'] / total['pixels']:.3f}; "
        f"{total['real'] / total['alerts']:.1%} of {total['alerts']} alerts real; "
        f"{total['alerted'] / total['buildings']:.1%} of {total['buildings']} buildings alerted"
    )


@click.command(help=__doc__)
@click.argument("pairs", type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=Path)
@click.option("--set", "settings", multiple=True)
def main(pairs: Path, model: Path | None, settings: tuple[str, ...]) -> None:
    thresholds = {name: float(value) for name, value in (s.split("=") for s in settings)}
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pair in sorted(pairs.iterdir()):
        with tempfile.TemporaryDirectory() as out:
            images = sorted(pair.glob("*.tif"))
            results = landwatch.run(images, out, model=model, thresholds=thresholds)
            total = totals[pair.name.rpartition("-")[0]]
            total.update(count(geopandas.read_file(Path(out, "findings.geojson")), pair))
        total.update(
            pairs=1, aligned=results.summary["surveys"][1]["alignment"]["state"] == "aligned"
        )
    for region, total in totals.items():
        print(f"{region}: {describe(total)}; {total['aligned']} of {total['pairs']} pairs aligned")


if __name__ == "__main__":
    main()
