"""Averages the weights of two networks that were trained from one ancestor."""

from torch import nn
from torch.nn import functional as F

from landwatch_contracts.errors import InputError
from landwatch_models.model import Model
from landwatch_training.start import Start, can_become

LEAST_LIKENESS = 0.5
"""The cosine between one layer's weights in two models. Unrelated ones come near 0."""


def partner_for(start: Start, network: nn.Module, partner: Model) -> nn.Module:
    """The partner's network, in the architecture of the `network` that is about to be trained."""
    if start.fine_tuning and can_become(partner.card.architecture, start.architecture):
        other = Start(start.architecture, "model", partner).network(0)
        pairs = zip(network.parameters(), other.parameters(), strict=True)
        if all(
            F.cosine_similarity(a.flatten(), b.flatten(), 0) > LEAST_LIKENESS
            for a, b in pairs
            if a.dim() == 4 and a.norm() > 1
        ):
            return other
    raise InputError(
        f"{partner.folder} cannot be averaged with a {start.architecture} from {start}. "
        "Give the starting model, or another that was trained from it."
    )


def average_into(network: nn.Module, partner: nn.Module) -> None:
    """Each makes mistakes of its own, and the mean makes fewer than either."""
    others = partner.state_dict()
    for name, tensor in network.state_dict().items():
        if tensor.is_floating_point():
            tensor.lerp_(others[name].to(tensor.device), 0.5)
