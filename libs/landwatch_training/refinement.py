"""Active learning: train, find the tiles whose labels are likely wrong, and train without them."""

from dataclasses import dataclass
from pathlib import Path

from landwatch_models.model import load_model
from landwatch_training.destination import check_free
from landwatch_training.disagreement import Ranked, overlays_of, rank_tiles, read_dropped
from landwatch_training.evaluation import Evaluation
from landwatch_training.pages import write_review
from landwatch_training.predictions import Contender
from landwatch_training.progress import OnProgress, silent
from landwatch_training.settings import Settings
from landwatch_training.start import Start
from landwatch_training.tiles import Tiles
from landwatch_training.train import train, train_once

FIRST_FOLDER = "first"
REVIEWED_TILES = 120


@dataclass(frozen=True)
class Refinement:
    ranking: list[Ranked]
    dropped: int
    evaluations: list[Evaluation]
    """The first model's, and the refined one's if tiles were dropped."""


def refine(
    tiles: Tiles,
    out: Path,
    start: Start,
    settings: Settings,
    drop: Path | float | None = None,
    on_progress: OnProgress = silent,
) -> Refinement:
    """Writes the first model and a review page. Given a list of tiles or a share to drop, it also
    trains again from the same start, and that model is `out` itself.
    """
    check_free(out)
    training, name = tiles.of("train"), out.resolve().name
    dropped = read_dropped(drop, training) if isinstance(drop, Path) else set()
    evaluations = [
        train_once(tiles, out / FIRST_FOLDER, start, settings, on_progress, f"{name}-first")
    ]
    first = Contender.of(load_model(out / FIRST_FOLDER))
    ranking = rank_tiles(first, training)
    if isinstance(drop, float):
        dropped = {ranked.tile for ranked in ranking[: round(drop * len(ranking))]}
    overlays = overlays_of(first, ranking[:REVIEWED_TILES])
    write_review(overlays, {tile.name for tile in dropped}, len(ranking), out)
    if drop is not None:
        kept = Tiles(tile for tile in tiles if tile not in dropped)
        evaluations.append(train(kept, out, start, settings, on_progress=on_progress))
    return Refinement(ranking, len(dropped), evaluations)
