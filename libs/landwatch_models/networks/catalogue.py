"""Networks by name, and their weights on disk."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from landwatch_contracts.errors import InputError
from landwatch_models.card import WEIGHTS_FILE, Architecture
from landwatch_models.networks.light_unet import LightUNet


def build_network(architecture: Architecture, *, pretrained: bool = False) -> nn.Module:
    """With `pretrained`, the encoder's published weights are fetched from Hugging Face."""
    return LightUNet(pretrained)


def load_network(folder: Path, architecture: Architecture) -> nn.Module:
    network, path = build_network(architecture), folder / WEIGHTS_FILE
    try:
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError) as error:
        raise InputError(
            f"{path} does not hold the weights of a {architecture}. Copy the model folder again."
        ) from error
    return network.eval()
