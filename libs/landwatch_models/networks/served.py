"""A network as the engines run it: bytes in, bytes out."""

import torch
from torch import Tensor, nn

MEAN = 123.675, 116.28, 103.53
DEVIATION = 58.395, 57.12, 57.375


class Standardise(nn.Module):
    """Batch × rows × columns × RGB, as bytes, to a network's input."""

    mean: Tensor
    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(MEAN).view(3, 1, 1), persistent=False)
        self.register_buffer("scale", 1 / torch.tensor(DEVIATION).view(3, 1, 1), persistent=False)

    def forward(self, rgb: Tensor) -> Tensor:
        return (rgb.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) * self.scale


def probabilities(logits: Tensor) -> Tensor:
    """Of each class, and then of a building's edge."""
    classes, edge = logits[:, :-1], logits[:, -1:]
    # Spelt out, because ONNX Runtime's softmax first transposes the classes to the last axis.
    odds = (classes - classes.amax(1, keepdim=True)).exp()
    return torch.cat([odds / odds.sum(1, keepdim=True), edge.sigmoid()], 1)


class Served(nn.Module):
    """RGB bytes to probabilities with 255 for certainty, at the network's own resolution."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.standardise, self.network = Standardise(), network

    def forward(self, rgb: Tensor) -> Tensor:
        return (probabilities(self.network(self.standardise(rgb))) * 255 + 0.5).to(torch.uint8)
