"""Networks by name, and their weights on disk."""

from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from landwatch_contracts.errors import InputError
from landwatch_models.card import WEIGHTS_FILE, Architecture
from landwatch_models.networks.fine_unet import FineUNet
from landwatch_models.networks.light_unet import LightUNet
from landwatch_models.networks.segnet import SegNet

Network = TypeVar("Network", bound=nn.Module)


def build_network(architecture: Architecture, *, pretrained: bool = False) -> nn.Module:
    """With `pretrained`, the encoder's published weights are fetched from Hugging Face."""
    family, _, encoder = architecture.partition("-")
    if family == "fine":
        return FineUNet(pretrained)
    if family == "light":
        return LightUNet(pretrained)
    if family == "segnet":
        return SegNet(pretrained)
    if family == "sam":
        from landwatch_models.networks.sam import Sam  # transformers takes seconds to import.

        return Sam(architecture, pretrained)
    from landwatch_models.networks import stock

    return (stock.unet if family == "unet" else stock.deeplab)(encoder, pretrained)


def load_network(folder: Path, architecture: Architecture) -> nn.Module:
    return load_weights(build_network(architecture), folder / WEIGHTS_FILE)


def load_weights(network: Network, path: Path) -> Network:
    try:
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError, OSError) as error:
        raise InputError(
            f"{path} does not hold this network's weights. Copy the model folder again."
        ) from error
    return network.eval()
