"""From a model and tiles to the same model with a classifier of its own mistakes."""

import shutil
from pathlib import Path

import numpy as np

from landwatch_contracts.errors import InputError
from landwatch_models import verifier
from landwatch_models.card import ONNX_FILE, WEIGHTS_FILE, ModelCard, write_card
from landwatch_models.model import Model
from landwatch_models.networks.catalogue import load_weights
from landwatch_models.networks.verifier_net import VerifierNet
from landwatch_models.tally import Matches
from landwatch_training.destination import check_free, make_folder
from landwatch_training.evaluation import held_out
from landwatch_training.export import write_verifier
from landwatch_training.progress import OnProgress, silent, tracked
from landwatch_training.provenance import ground_learnt
from landwatch_training.reviewed_examples import with_reviewed
from landwatch_training.start import fetching
from landwatch_training.tiles import Tiles
from landwatch_training.train import training_split
from landwatch_training.verifier_examples import Examples, augmented_examples, plain_examples
from landwatch_training.verifier_fit import fit_verifier

FINE_RATE, FRESH_RATE = 3e-4, 1.5e-3


def train_verifier(
    model: Model,
    tiles: Tiles,
    out: Path,
    scenes: int,
    steps: int,
    seed: int,
    on_progress: OnProgress = silent,
) -> ModelCard:
    """The model's classifier is fine-tuned. If it has none, one starts from published weights."""
    check_free(out)
    training, scored = training_split(tiles), held_out(tiles)
    if model.verifier:
        network = load_weights(VerifierNet(), model.folder / verifier.WEIGHTS_FILE)
    else:
        with fetching("the classifier"):
            network = VerifierNet(pretrained=True)
    make_folder(out)
    examples = augmented_examples(
        model, training, scenes, seed, tracked(on_progress, "Finding mistakes")
    )
    examples = with_reviewed(examples, training, model.card.resolution_m)
    right = int(examples.is_building.sum())
    if not right or not (wrong := len(examples.crops) - right):
        raise InputError(
            f"{model.card.name} proposed {len(examples.crops)} buildings and {right} were right. "
            "The classifier needs right and wrong ones: give more --scenes or labelled ground."
        )
    rate = FINE_RATE if model.verifier else FRESH_RATE
    fit_verifier(
        network, examples, steps, seed, rate, tracked(on_progress, "Training the classifier")
    )
    write_verifier(network, out)
    for name in ONNX_FILE, WEIGHTS_FILE:
        shutil.copyfile(model.folder / name, out / name)
    verify = verifier.load_verifier(out)
    assert verify
    scores = {}
    for region in dict.fromkeys(tile.source for tile in scored):
        candidates = plain_examples(model, Tiles(tile for tile in scored if tile.source == region))
        if len(candidates.crops):
            scores[region] = _scores(candidates, verify)
    fields = {
        "name": out.resolve().name,
        "classifier": f"{steps} steps on {right} right and {wrong} wrong candidates.",
        "classifier_scores": scores,
        "ground_learnt": ground_learnt(training, model.card.ground_learnt),
    }
    write_card(card := model.card.model_copy(update=fields), out)
    return card


def _scores(candidates: Examples, verify: verifier.Verify) -> dict[str, float]:
    said, true = verify(candidates.crops) >= 0.5, candidates.is_building
    scores: dict[str, float] = {"candidates": len(true), "wrong": int(np.sum(~true))}
    for name, a, b in ("building", said, true), ("not_building", ~said, ~true):
        matches = Matches(int(np.sum(a & b)), int(np.sum(a & ~b)), int(np.sum(~a & b)))
        for measure in "precision", "recall", "f1":
            scores[f"{name}_{measure}"] = round(getattr(matches, measure), 3)
    return scores
