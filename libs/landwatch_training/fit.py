"""The training loop."""

import copy
import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from landwatch_contracts.cores import thread_count
from landwatch_contracts.errors import LandwatchError
from landwatch_models.card import CLASSES
from landwatch_models.networks.light_unet import LightUNet
from landwatch_models.networks.served import Standardise
from landwatch_training.checkpoint import History, Point, restore_checkpoint, save_checkpoint
from landwatch_training.crops import Batches
from landwatch_training.device import autocast, best_device
from landwatch_training.fine_tuning import fix_statistics, speed_up_on_cpu
from landwatch_training.loss import balancing_weights, partial_loss
from landwatch_training.optimiser import build_optimiser, peak_rate
from landwatch_training.settings import Settings
from landwatch_training.tiles import Tiles

CURVE_POINTS = 25
VALIDATION_BATCHES = 4
VALIDATION_STEPS = 30
"""The fewest steps between two checks, or a short training would mostly be checking."""
CHECKPOINT_S = 60


def fit(
    start: nn.Module,
    tiles: Tiles,
    settings: Settings,
    resolution_m: float,
    fine_tuning: bool,
    checkpoint: Path,
    report: Callable[[float], None] = lambda done: None,
) -> tuple[nn.Module, History]:
    """Trains on the `train` split, and gives the moving average of the weights.

    Goes on from `checkpoint` if it exists, and writes it every minute and when interrupted.
    """
    device = best_device()
    average = copy.deepcopy(start).to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    network = copy.deepcopy(average).train()
    if fine_tuning:
        fix_statistics(network)
    if device == "cpu" and isinstance(network, LightUNet):
        speed_up_on_cpu(network, fine_tuning)
    torch.set_flush_denormal(True)
    learnt = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = build_optimiser(learnt, settings)
    frozen = {name for name, parameter in network.named_parameters() if not parameter.requires_grad}
    latest, means = (
        {
            name: t
            for name, t in each.state_dict().items()
            if name not in frozen and t.is_floating_point()
        }
        for each in (network, average)
    )
    state = latest | {f"average.{name}": mean for name, mean in means.items()}
    history = restore_checkpoint(checkpoint, state, optimiser)

    shape = resolution_m, settings.batch, settings.crop_px
    batches = Batches(tiles.of("train"), *shape, settings.seed)
    held_out = Tiles(tile.model_copy(update={"weight": 1}) for tile in tiles.of("val"))
    checks = Batches(held_out, *shape, seed=0) if held_out else None
    weights = balancing_weights(batches, min(settings.steps, 20)).to(device)
    for name, weight in settings.class_weights.items():
        weights[CLASSES.index(name)] = weight
    standardise = Standardise().to(device)

    def score(network: nn.Module, rgb: Tensor, label: Tensor) -> Tensor:
        with autocast(device):
            logits = network(standardise(rgb.to(device, non_blocking=True)))
        return torch.stack(partial_loss(logits, label.to(device, non_blocking=True), weights))

    loader = DataLoader(
        batches,
        batch_size=None,
        sampler=range(history.step, settings.steps),
        num_workers=thread_count() - 1 if device == "cuda" else 0,
        pin_memory=device == "cuda",
    )
    began, cpu_began = time.monotonic() - history.seconds, time.process_time() - history.cpu_seconds
    saved, checked, recent = history.seconds, history.step, []
    try:
        for rgb, label in loader:
            if (done := _done(history, settings)) >= 1:
                break
            torch.manual_seed(settings.seed + history.step)
            rate = min(1, (history.step + 1) / 20, done * 30 + 0.1) * min(1, (1 - done) / 0.7)
            optimiser.param_groups[0]["lr"] = peak_rate(settings, fine_tuning) * rate
            scores = score(network, rgb, label)
            optimiser.zero_grad()
            scores[0].backward()
            if not nn.utils.clip_grad_norm_(learnt, 1.0).isfinite():
                raise LandwatchError("The training diverged. Give a lower --learning-rate.")
            optimiser.step()
            history.step += 1
            for name, mean in means.items():  # It averages over the last twentieth of the steps.
                mean.lerp_(latest[name], 20 / (history.step + 19))
            history.seconds, history.cpu_seconds = (
                time.monotonic() - began,
                time.process_time() - cpu_began,
            )
            recent.append(scores.detach())
            now = _done(history, settings)
            if math.floor(now * CURVE_POINTS) > math.floor(done * CURVE_POINTS):
                loss, accuracy = torch.stack(recent).mean(0).tolist()
                point = Point(step=history.step, loss=loss, accuracy=accuracy)
                if checks and (history.step - checked >= VALIDATION_STEPS or now >= 1):
                    checked = history.step
                    with torch.no_grad():
                        held = [score(average, *checks[i]) for i in range(VALIDATION_BATCHES)]
                    point.validation_loss, point.validation_accuracy = (
                        torch.stack(held).mean(0).tolist()
                    )
                history.points.append(point)
                recent = []
            if history.seconds - saved > CHECKPOINT_S or now >= 1:
                save_checkpoint(checkpoint, history, state, optimiser)
                saved = history.seconds
            report(now)
    except KeyboardInterrupt:
        save_checkpoint(checkpoint, history, state, optimiser)
        raise
    return average, history


def _done(history: History, settings: Settings) -> float:
    by_time = history.seconds / 60 / settings.minutes if settings.minutes else 0
    return min(1, max(history.step / settings.steps, by_time))
