"""SegNet: VGG-16 and its mirror image, which puts each value back where its maximum came from."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from landwatch_models.networks import OUTPUTS
from landwatch_models.networks.light_unet import conv_norm_relu

STAGES = (64, 2), (128, 2), (256, 3), (512, 3), (512, 3)
"""The channels and the convolutions between one pooling and the next."""


class SegNet(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        # VGG's classifier, which is thrown away, has eight times the weights of the rest.
        with torch.device("cpu" if pretrained else "meta"):
            vgg: Any = timm.create_model("vgg16.tv_in1k", pretrained=pretrained)
        self.encoder: nn.Sequential = vgg.features
        if not pretrained:
            for layer in self.encoder.to_empty(device="cpu"):
                if isinstance(layer, nn.Conv2d) and layer.bias is not None:
                    nn.init.kaiming_normal_(layer.weight)
                    nn.init.zeros_(layer.bias)
        self.decoder = nn.ModuleList()
        for level, (width, count) in enumerate(STAGES):
            last = (
                conv_norm_relu(width, STAGES[level - 1][0], 3)
                if level
                else nn.Conv2d(width, OUTPUTS, 3, padding=1)
            )
            self.decoder.insert(
                0, nn.Sequential(*(conv_norm_relu(width, width, 3) for _ in range(count - 1)), last)
            )

    def forward(self, x: Tensor) -> Tensor:
        maxima = []
        for layer in self.encoder:
            before, x = x, layer(x)
            if isinstance(layer, nn.MaxPool2d):
                # A mask in place of indices, since torch cannot export `max_unpool2d` to ONNX.
                maxima.append(before == F.interpolate(x, scale_factor=2.0))
        for stage in self.decoder:
            x = stage(F.interpolate(x, scale_factor=2.0) * maxima.pop())
        return x
