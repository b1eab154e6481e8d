"""From tiles to a model folder."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from landwatch_contracts.errors import InputError
from landwatch_models.card import CARD_FILE, FINE_STRIDE_PX, SAM_WINDOW_PX, write_card
from landwatch_models.model import Model, load_model
from landwatch_training.averaging import average_into, partner_for
from landwatch_training.checkpoint import HISTORY_FILE
from landwatch_training.curves import draw_curves
from landwatch_training.destination import claim, copy_verifier
from landwatch_training.evaluation import Evaluation, evaluate, held_out
from landwatch_training.export import write_model
from landwatch_training.fill import fill_labels, guess_of
from landwatch_training.fit import fit
from landwatch_training.predictions import Contender
from landwatch_training.progress import OnProgress, silent, tracked
from landwatch_training.provenance import card_of, scores_of, with_partner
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
    partner: Model | None = None,
    on_progress: OnProgress = silent,
) -> Evaluation:
    """Trains on the `train` split, writes a model folder and scores it on held-out ground.

    The same call goes on with an interrupted training. With `points`, a teacher that learns from
    them names the open ground that labels leave open, in place of the starting model. With a
    `partner`, the result is the mean of the trained weights and its own.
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
    others = partner_for(start, network, partner) if partner else None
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
    card = card_of(name, training, start, settings, history, taught=bool(points))
    network = without_adapters(network)
    if partner and others:
        average_into(network, without_adapters(others))
        card = with_partner(card, partner.card)
    write_model(network, card, staged := work / "model")
    for model in filter(None, (partner, start.model)):  # The starting model's, if both have one.
        copy_verifier(model.folder, staged)
    evaluation = evaluate(
        Contender.of(load_model(staged)), scored, tracked(on_progress, f"Scoring {name}")
    )
    write_card(card.model_copy(update={"scores": scores_of(evaluation)}), staged)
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
    text = repr(parts).replace(" optimiser='adamw',", "")  # As stored trainings have it.
    return hashlib.sha256(text.encode() + (points.read_bytes() if points else b"")).hexdigest()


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
