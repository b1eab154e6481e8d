"""Trains the classifier of candidate roofs."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional as F

from landwatch_models.networks.verifier_net import VerifierNet
from landwatch_training.device import best_device
from landwatch_training.sensor import recolour
from landwatch_training.verifier_examples import Examples

BATCH = 96
WRONG_SHARE = 1 / 3
"""Buildings far outnumber mistakes, so each batch under-samples them to this mix."""


def fit_verifier(
    network: VerifierNet,
    examples: Examples,
    steps: int,
    seed: int,
    learning_rate: float,
    report: Callable[[float], None] = lambda done: None,
) -> None:
    """The loss weighs the two classes equally, so the probability is the picture's evidence."""
    device, random = best_device(), np.random.default_rng(seed)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, learning_rate, total_steps=max(steps, 20), pct_start=0.1
    )
    wrong, right = np.flatnonzero(~examples.is_building), np.flatnonzero(examples.is_building)
    wrong_count = round(BATCH * WRONG_SHARE)
    target = (torch.arange(BATCH, device=device) >= wrong_count).float()
    building_weight = torch.tensor(WRONG_SHARE / (1 - WRONG_SHARE), device=device)
    for step in range(steps):
        picked = np.r_[random.choice(wrong, wrong_count), random.choice(right, BATCH - wrong_count)]
        crops = examples.crops[picked]
        for crop in crops:
            crop[:] = np.rot90(crop[:: random.choice([-1, 1])], int(random.integers(4))).copy()
            crop[..., :3] = recolour(np.ascontiguousarray(crop[..., :3]), random)
        logits = network.logits(torch.from_numpy(crops).to(device))
        loss = F.binary_cross_entropy_with_logits(logits, target, pos_weight=building_weight)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        report((step + 1) / steps)
    network.cpu().eval()
