"""Trains architectures and baselines on one split and one budget, and scores them side by side."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from landwatch_contracts.errors import InputError
from landwatch_models.card import Architecture
from landwatch_models.model import load_model
from landwatch_training.baselines import fit_baseline
from landwatch_training.checkpoint import HISTORY_FILE, History
from landwatch_training.evaluation import Evaluation, evaluate, held_out
from landwatch_training.fill import fill_labels, guess_of
from landwatch_training.progress import OnProgress, tracked
from landwatch_training.settings import Settings
from landwatch_training.start import FRESH, Start
from landwatch_training.tiles import Tiles
from landwatch_training.train import train_once

BASELINES = "random-forest", "svm"


def check_names(names: Sequence[str]) -> None:
    for name in names:
        architecture, _, weights = name.partition(":")
        known = architecture in get_args(Architecture) and weights in ("", *FRESH)
        if not known and name not in BASELINES:
            choices = ", ".join([*get_args(Architecture), *BASELINES])
            raise InputError(f"There is no architecture {name!r}. Give one of {choices}.")


def train_each(
    names: Sequence[str], tiles: Tiles, out: Path, settings: Settings, on_progress: OnProgress
) -> Iterator[Evaluation]:
    """A name is a baseline or an architecture, with `:random` to skip its published encoder.

    Each network's folder stays in `out`, so a repeated call trains only what is missing.
    """
    check_names(names)
    for name in names:
        if name in BASELINES:
            yield _baseline(name, tiles, settings, on_progress)
            continue
        architecture, _, weights = name.partition(":")
        start = Start.choose(cast(Architecture, architecture), weights or "published")
        folder = out / name.replace(":", "-")
        evaluation = train_once(tiles, folder, start, settings, on_progress)
        history = History.model_validate_json((folder / HISTORY_FILE).read_bytes())
        yield replace(evaluation, training=f"{history.step} steps, {history.cpu_seconds:.0f} CPU s")


def _baseline(name: str, tiles: Tiles, settings: Settings, on_progress: OnProgress) -> Evaluation:
    scored = held_out(tiles)
    model, report = load_model(), tracked(on_progress, f"Training {name}")
    with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        filled = fill_labels(tiles, guess_of(model), tiles.by_image, Path(scratch), report)
        began = time.process_time()
        contender = fit_baseline(name, filled, model.card.resolution_m, settings)
    training = f"{settings.steps} steps' crops, {time.process_time() - began:.0f} CPU s"
    return replace(
        evaluate(contender, scored, tracked(on_progress, f"Scoring {name}")), training=training
    )
