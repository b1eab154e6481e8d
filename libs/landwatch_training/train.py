"""From tiles to a model folder."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from landwatch_contracts.errors import InputError
from landwatch_models.card import (
    CARD_FILE,
    FINE_STRIDE_PX,
    NO_GROUND,
    SAM_WINDOW_PX,
    ModelCard,
    Source,
    write_card,
)
from landwatch_models.model import load_model
from landwatch_training.checkpoint import HISTORY_FILE, History
from landwatch_training.curves import draw_curves
from landwatch_training.destination import claim, copy_verifier
from landwatch_training.evaluation import ALL, Evaluation, evaluate, held_out
from landwatch_training.export import write_model
from landwatch_training.fill import fill_labels, guess_of
from landwatch_training.fit import fit
from landwatch_training.predictions import Contender
from landwatch_training.progress import OnProgress, silent, tracked
from landwatch_training.settings import Settings
from landwatch_training.start import Start, without_adapters
from landwatch_training.tiles import Tiles

TAUGHT_IMAGES = 340
"""Of each source. The teacher is slow, and more of one place teach little more."""


def train(
    tiles: Tiles,
    out: Path,
    start: Start,
    settings: Settings,
    *,
    name: str | None = None,
    points: Path | None = None,
    on_progress: OnProgress = silent,
) -> Evaluation:
    """Trains on the `train` split, writes a model folder and scores it on held-out ground.

    The same call goes on with an interrupted training. With `points`, a teacher that learns from
    them names the open ground that labels leave open, in place of the starting model.
    """
    name = name or out.resolve().name
    scored, training = held_out(tiles), training_split(tiles)
    mark = fingerprint(tiles, start, settings, points)
    if start.architecture.startswith("sam"):  # As many pixels a step, in the only size it takes.
        batch = max(1, round(settings.batch * (settings.crop_px / SAM_WINDOW_PX) ** 2))
        settings = settings.model_copy(update={"crop_px": SAM_WINDOW_PX, "batch": batch})
    if start.architecture == "fine-unet":
        crop_px = settings.crop_px + -settings.crop_px % FINE_STRIDE_PX
        settings = settings.model_copy(update={"crop_px": crop_px})
    network = start.network(settings.seed)
    work = claim(out, mark)
    filled = _filled(
        tiles, start, points, work / "labels", tracked(on_progress, "Naming open ground")
    )
    network, history = fit(
        network,
        filled,
        settings,
        start.model.card.resolution_m,
        start.fine_tuning,
        work / "checkpoint.safetensors",
        tracked(on_progress, f"Training {name}"),
    )
    card = _card(name, training, start, settings, history, taught=bool(points))
    write_model(without_adapters(network), card, staged := work / "model")
    copy_verifier(start.model.folder, staged)
    evaluation = evaluate(
        Contender.of(load_model(staged)), scored, tracked(on_progress, f"Scoring {name}")
    )
    write_card(card.model_copy(update={"scores": _scores(evaluation)}), staged)
    history.fingerprint = mark
    draw_curves(history, staged / "curves.png")
    (staged / HISTORY_FILE).write_text(history.model_dump_json(indent=1))
    # The card goes last, since a folder that has one is taken for a finished model.
    for path in sorted(staged.iterdir(), key=lambda path: path.name == CARD_FILE):
        path.replace(out / path.name)
    shutil.rmtree(work)
    return evaluation


def training_split(tiles: Tiles) -> Tiles:
    if not sum(tile.weight for tile in tiles.of("train")):
        raise InputError("No tile with a weight is in the train split. Give more labelled ground.")
    return tiles.of("train")


def fingerprint(tiles: Tiles, start: Start, settings: Settings, points: Path | None = None) -> str:
    """Equal for two trainings that would give the same model."""
    parts = tiles.fingerprint(), start.architecture, start.weights, start.model.card.id, settings
    return hashlib.sha256(
        repr(parts).encode() + (points.read_bytes() if points else b"")
    ).hexdigest()


def train_once(
    tiles: Tiles,
    out: Path,
    start: Start,
    settings: Settings,
    on_progress: OnProgress,
    name: str | None = None,
) -> Evaluation:
    """Trains, unless `out` holds the result of this very training. Then it only scores that."""
    path = out / HISTORY_FILE
    finished = (out / CARD_FILE).exists() and path.exists()
    if finished and fingerprint(tiles, start, settings) in path.read_text():
        report = tracked(on_progress, f"Scoring {out.name}")
        return evaluate(Contender.of(load_model(out)), held_out(tiles), report)
    return train(tiles, out, start, settings, name=name, on_progress=on_progress)


def _filled(
    tiles: Tiles, start: Start, points: Path | None, folder: Path, report: Callable[[float], None]
) -> Tiles:
    training = tiles.of("train")
    if not points:
        return fill_labels(tiles, guess_of(start.model), training.by_image, folder, report)
    from landwatch_training.teacher import Teacher, thinned

    teacher = Teacher(training, points, start.model)
    return fill_labels(
        tiles, teacher, thinned(training, TAUGHT_IMAGES), folder, report, start.model
    )


def _card(
    name: str, tiles: Tiles, start: Start, settings: Settings, history: History, taught: bool
) -> ModelCard:
    earlier = start.model.card
    # The earlier model's data counts even for fresh weights, since it named the open ground.
    sources = {tile.source: Source(name=tile.source) for tile in tiles}
    sources |= {source.name: source for source in earlier.data}
    labeller = "a linear head on facebook/dinov2-small and " * taught + earlier.name
    return ModelCard(
        name=name,
        architecture=start.architecture,
        resolution_m=earlier.resolution_m,
        training=(
            f"From {start}: {history.step} steps of {settings.batch} × {settings.crop_px}² px. "
            f"Ground labelled only as not a building was model-labelled by {labeller}."
        ),
        classifier=earlier.classifier,
        data=tuple(sources.values()),
        ground_learnt=ground_learnt(
            tiles, earlier.ground_learnt if start.fine_tuning else NO_GROUND
        ),
    )


def ground_learnt(tiles: Tiles, earlier: str) -> str:
    if not (outlines := [tile.outline for tile in tiles if tile.outline]):
        return earlier
    import shapely  # Tiles with no place need no geo library.

    ground = shapely.union_all(shapely.from_wkt([earlier, *outlines]))
    return str(shapely.to_wkt(shapely.simplify(ground, 1e-6), 7))


def _scores(evaluation: Evaluation) -> dict[str, dict[str, float]]:
    return {
        region: {cover.name.lower(): round(m.iou, 3) for cover, m in scores.pixels.classes.items()}
        for region, scores in evaluation.regions.items()
        if region != ALL
    }
