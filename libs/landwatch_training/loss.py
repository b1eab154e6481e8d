"""The loss for labels that are sets of classes."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from landwatch_contracts.enums import LandCover
from landwatch_models.labels import ANY, NOT_ROOF, ROOF, SEAM
from landwatch_training.crops import Batches

GROUND_SHARE = 0.6
"""How much the classes of open ground count, against whether there is a building."""
EDGE_SHARE = 1.5
EDGE_WEIGHT = 2.5
"""No one draws an outline to the pixel, so unweighted, an edge would never reach one half."""
GAP_WEIGHT = 2.5
"""Of the few pixels that keep two roofs apart."""


def balancing_weights(batches: Batches, steps: int) -> Tensor:
    """A weight for each class of open ground, by the root of its rarity in some batches.

    The building's is 1: Dice balances it, and a weight would fatten every footprint.
    """
    pixels = sum(
        np.bincount((batches[i][1] & ANY).ravel(), minlength=ANY + 1) for i in range(steps)
    )
    shares = np.asarray(pixels)[[1 << cover for cover in LandCover]][1:] + 1.0
    shares /= shares.sum()
    weights = (shares**-0.5 / np.sum(shares**0.5)).clip(0.5, 2)
    return torch.tensor([1, *weights], dtype=torch.float32)


def _grown(mask: Tensor, reach: int) -> Tensor:
    """Dilates a batch of masks. On a CPU this is many times faster than max pooling."""
    for _ in range(reach):
        wide = F.pad(mask, (1, 1, 1, 1))
        rows = wide[:, :-2] | wide[:, 1:-1] | wide[:, 2:]
        mask = rows[..., :-2] | rows[..., 1:-1] | rows[..., 2:]
    return mask


def partial_loss(logits: Tensor, label: Tensor, class_weights: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the share of labelled pixels that are given an allowed class.

    "Is it a building?" and "if not, what is it?" are scored apart, so that a label that answers
    only the first does not push open ground towards whichever class is easiest.
    """
    seam, label = label >= SEAM, label & ANY
    roof, ground = label == ROOF, (label > 0) & (label & ROOF == 0)
    edge = (_grown(roof, 1) & _grown(ground, 1)) | seam
    gap = (~_grown(~_grown(roof, 2), 2) & ground) | seam
    # Coarser logits are held to one of the pixels that each covers, a different one each step.
    rows, columns = (
        ((torch.arange(cells) + torch.rand(())) * (side / cells)).long().clamp(max=side - 1)
        for side, cells in zip(label.shape[1:], logits.shape[2:], strict=True)
    )
    label, roof, ground, edge, gap = (
        x[:, rows][..., columns] for x in (label, roof, ground, edge, gap)
    )
    logits = logits.float().contiguous()
    known = (roof | ground).float()
    count = known.sum() + 1
    weight = known * (1 + (GAP_WEIGHT - 1) * gap)

    any_ground = logits[:, 1:-1].logsumexp(1)
    roof_logit = logits[:, 0] - any_ground
    roof_loss = F.binary_cross_entropy_with_logits(
        roof_logit, roof.float(), weight, reduction="sum", pos_weight=class_weights[0]
    )
    said = roof_logit.sigmoid() * known
    dice = 1 - (2 * (said * roof).sum() + 100) / (said.sum() + roof.sum() + 100)
    edge_loss = F.binary_cross_entropy_with_logits(
        logits[:, -1],
        edge.float(),
        weight,
        reduction="sum",
        pos_weight=logits.new_tensor(EDGE_WEIGHT),
    )

    bits = 1 << torch.arange(len(LandCover), device=label.device, dtype=torch.uint8)
    allowed = (label[:, None] & bits[:, None, None]) > 0
    surprise = any_ground - logits[:, 1:-1].masked_fill(~allowed[:, 1:], -30).logsumexp(1)
    weight_of_label = torch.ones(ANY + 1, device=label.device)
    weight_of_label[bits.long()], weight_of_label[NOT_ROOF] = class_weights, 0
    ground_loss = (surprise * ground * weight_of_label[label.long()]).sum()

    with torch.no_grad():
        best = logits[:, :-1].amax(1, keepdim=True) == logits[:, :-1]
        accuracy = ((best & allowed).any(1) * known).sum() / count
    return dice + (
        roof_loss + EDGE_SHARE * edge_loss + GROUND_SHARE * ground_loss
    ) / count, accuracy
