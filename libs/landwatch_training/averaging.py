"""Averages the weights of two networks that were trained from one ancestor."""

from torch import nn

from landwatch_contracts.errors import InputError
from landwatch_models.model import Model
from landwatch_training.start import Start, can_become


def partner_for(start: Start, partner: Model) -> nn.Module:
    """The partner's network, in the architecture that is being trained."""
    if not start.fine_tuning or not can_become(partner.card.architecture, start.architecture):
        raise InputError(
            f"{partner.folder} cannot be averaged with a {start.architecture} from {start}. "
            "Give the starting model, or another that was trained from it."
        )
    return Start(start.architecture, "model", partner).network(0)


def average_into(network: nn.Module, partner: nn.Module) -> None:
    """Each makes mistakes of its own, and the mean makes fewer than either."""
    others = partner.state_dict()
    for name, tensor in network.state_dict().items():
        if tensor.is_floating_point():
            tensor.lerp_(others[name].to(tensor.device), 0.5)
