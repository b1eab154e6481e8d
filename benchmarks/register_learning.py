"""How well `landwatch refine` finds a register's wrong tiles, and what dropping them gains.

python -m benchmarks.register_learning ORTHOPHOTO REGISTER --out DIR
"""

from pathlib import Path

import click
import cv2
import numpy as np

from landwatch.training_options import PATH, budget_options
from landwatch_contracts.enums import LandCover
from landwatch_models.engine import Pixels
from landwatch_models.labels import NOT_ROOF, ROOF
from landwatch_training.refinement import refine
from landwatch_training.settings import Settings
from landwatch_training.sources import Sources
from landwatch_training.start import Start
from landwatch_training.tiles import Tile, Tiles, read_image

SHARE = 0.2
LEAST_ROOF_SHARE = 0.03
"""Of a tile that is to be corrupted, since removing or moving nothing corrupts nothing."""


def spoil(label: Pixels, fault: int, random: np.random.Generator) -> Pixels:
    """A register's faults: no entries, entries 4 to 6 m off, and the entries of another layout."""
    angle, pixels = random.uniform(0, 2 * np.pi), random.uniform(13, 20)
    shift = round(pixels * np.sin(angle)), round(pixels * np.cos(angle))
    roofs = [np.zeros_like(label), np.roll(label, shift, (0, 1)), label[::-1, ::-1]][fault] & ROOF
    return np.where(label > 0, np.where(roofs, ROOF, NOT_ROOF), 0).astype(np.uint8)


def corrupt(training: Tiles, seed: int) -> set[Tile]:
    """Spoils a fifth of the tiles, in their scratch files."""
    random = np.random.default_rng(seed)
    built = [
        t for t in training if np.mean(training.read(t)[1][t.part()] == ROOF) > LEAST_ROOF_SHARE
    ]
    chosen = [built[i] for i in random.permutation(len(built))[: round(SHARE * len(training))]]
    for number, tile in enumerate(chosen):
        label = read_image(tile.label, cv2.IMREAD_GRAYSCALE)
        label[tile.part()] = spoil(label[tile.part()], number % 3, random)
        cv2.imwrite(str(tile.label), label)
    return set(chosen)


@click.command()
@click.argument("orthophoto", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("register", type=PATH)
@click.option("--out", required=True, type=PATH)
@budget_options
def main(orthophoto: Path, register: Path, out: Path, settings: Settings) -> None:
    with Sources([orthophoto], register).tiles() as tiles:
        corrupted = corrupt(tiles.of("train"), settings.seed)
        result = refine(tiles, out, Start.choose(), settings, SHARE)
    caught = sum(ranked.tile in corrupted for ranked in result.ranking[: result.dropped])
    print(f"Corrupted {len(corrupted)} of {len(result.ranking)} tiles.")
    print(f"Of the {result.dropped} ranked worst, {caught} are corrupted.")
    for name, evaluation in zip(("all tiles", "those dropped"), result.evaluations, strict=True):
        (scores,) = evaluation.regions.values()
        print(f"Building IoU with {name}: {scores.pixels.matches(LandCover.BUILDING).iou:.3f}")


if __name__ == "__main__":
    main()
