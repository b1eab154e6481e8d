"""The network that judges candidate roofs."""

from pathlib import Path

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from landwatch_models.engine import Pixels
from landwatch_models.networks.catalogue import load_weights
from landwatch_models.verifier import Verify

ENCODER = "mobilenetv3_small_100.lamb_in1k"


class VerifierNet(nn.Module):
    """From uint8 crops, channels last, to the probability of a building."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.encoder = timm.create_model(
            ENCODER, pretrained=pretrained, in_chans=4, features_only=True, out_indices=(-1,)
        )
        self.head = nn.Sequential(
            nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(576, 1)
        )

    def logits(self, crops: Tensor) -> Tensor:
        x = (crops.permute(0, 3, 1, 2).float() - 115) / 58
        logits: Tensor = self.head(self.encoder(x)[0])[:, 0]
        return logits

    def forward(self, crops: Tensor) -> Tensor:
        return self.logits(crops).float().sigmoid()


def torch_verifier(weights: Path, device: str) -> Verify:
    network = load_weights(VerifierNet(), weights).to(device)

    @torch.inference_mode()
    def verify(crops: Pixels) -> NDArray[np.float32]:
        with torch.autocast(device, torch.float16, enabled=device == "cuda"):
            return np.asarray(network(torch.from_numpy(crops).to(device)).cpu())

    return verify
