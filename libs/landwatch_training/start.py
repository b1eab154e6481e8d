"""The network that a training starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import HfHubHTTPError
from torch import nn

from landwatch_contracts.errors import InputError
from landwatch_models.card import Architecture
from landwatch_models.model import Model, load_model
from landwatch_models.networks.catalogue import build_network, load_network
from landwatch_models.networks.fine_unet import FineUNet

FRESH = "published", "random"
LORA_RANK = 16


@dataclass(frozen=True)
class Start:
    architecture: Architecture
    weights: str
    """`model`, or one of `FRESH`."""
    model: Model
    """The one that is fine-tuned, or else the default. It names what labels leave open."""

    @classmethod
    def choose(cls, architecture: Architecture | None = None, origin: str | None = None) -> "Start":
        """`origin` is a model folder or one of `FRESH`. By default the shipped model is fine-tuned,
        and another architecture starts from its published encoder. A light U-Net can go on as a
        fine one.
        """
        model = load_model(Path(origin) if origin and origin not in FRESH else None)
        architecture = architecture or model.card.architecture
        if origin in FRESH:
            return cls(architecture, origin, model)
        own = model.card.architecture
        if architecture == own or (origin and can_become(own, architecture)):
            return cls(architecture, "model", model)
        if origin:
            raise InputError(
                f"{origin} is a {model.card.architecture}, not a {architecture}. Leave out "
                "--architecture, or give --from published."
            )
        return cls(architecture, "published", model)

    @property
    def fine_tuning(self) -> bool:
        return self.weights == "model"

    def __str__(self) -> str:
        card = self.model.card
        return f"{card.name} ({card.id})" if self.fine_tuning else f"{self.weights} weights"

    def network(self, seed: int) -> nn.Module:
        torch.manual_seed(seed)
        if self.fine_tuning:
            network = load_network(self.model.folder, self.model.card.architecture)
            if self.architecture != self.model.card.architecture:
                network = FineUNet.from_light(network)
        else:
            with fetching(self.architecture):
                network = build_network(self.architecture, pretrained=self.weights == "published")
        if self.architecture.startswith("sam"):
            from peft import LoraConfig, get_peft_model

            config = LoraConfig(r=LORA_RANK, lora_alpha=LORA_RANK, target_modules=["qkv"])
            encoder: Any = network.encoder
            network.encoder = get_peft_model(encoder, config)
        return network


def can_become(trained: Architecture, wanted: Architecture) -> bool:
    return trained == wanted or (trained, wanted) == ("light-unet", "fine-unet")


@contextmanager
def fetching(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HfHubHTTPError) as error:
        raise InputError(
            f"The published weights for {name} cannot be fetched from Hugging Face. Check the "
            "connection, or start from a model or from random weights."
        ) from error


def without_adapters(network: nn.Module) -> nn.Module:
    """Folds LoRA's adapters into the weights, so that serving needs no peft."""
    encoder: Any = network.encoder
    if hasattr(encoder, "merge_and_unload"):
        network.encoder = encoder.merge_and_unload()
    return network
