"""The optimisers, and the rates at which they learn."""

import torch
from timm.optim.muon import Muon
from torch import nn

from landwatch_training.settings import Settings

FINE_RATE, FRESH_RATE = 2e-4, 1e-3
MUON_GAIN = 2.5
"""Muon takes this much larger steps than AdamW, which it still uses for biases and scales."""


def peak_rate(settings: Settings, fine_tuning: bool) -> float:
    gain = MUON_GAIN if settings.optimiser == "muon" else 1
    return settings.learning_rate or gain * (FINE_RATE if fine_tuning else FRESH_RATE)


def build_optimiser(learnt: list[nn.Parameter], settings: Settings) -> torch.optim.Optimizer:
    betas, decay = (0.9, 0.99), 0.02
    if settings.optimiser == "muon":
        return Muon(
            learnt, betas=betas, weight_decay=decay, nesterov=True, fallback_lr_scale=1 / MUON_GAIN
        )
    return torch.optim.AdamW(learnt, betas=betas, weight_decay=decay, fused=True)
