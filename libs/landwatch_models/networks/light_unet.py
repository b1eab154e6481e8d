"""MobileNetV3 under a light top-down decoder."""

from itertools import pairwise
from typing import Any

import timm
from torch import Tensor, nn
from torch.nn import functional as F

from landwatch_models.networks import OUTPUTS

WIDTHS = 32, 48, 64, 96
NEIGHBOURHOOD_PX = 288


def conv_norm_relu(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class LocalExcite(nn.Module):
    """Squeeze-and-excite over a fixed neighbourhood.

    The published layer averages over the whole input, which makes a pixel's class depend on the
    size of its block and on ground hundreds of metres away.
    """

    def __init__(self, published: Any, stride: int, cell_px: int) -> None:
        super().__init__()
        self.conv_reduce, self.conv_expand = published.conv_reduce, published.conv_expand
        self.cell, self.cells = cell_px // stride, NEIGHBOURHOOD_PX // cell_px

    def forward(self, x: Tensor) -> Tensor:
        cells = F.avg_pool2d(x, self.cell) if self.cell > 1 else x
        # Averaging commutes with a 1 × 1 convolution, and after it there are fewer channels.
        around = F.avg_pool2d(
            self.conv_reduce(cells),
            self.cells,
            stride=1,
            padding=self.cells // 2,
            count_include_pad=False,
        )
        gate = F.hardsigmoid(self.conv_expand(F.relu(around)))
        return x * (F.interpolate(gate, scale_factor=float(self.cell)) if self.cell > 1 else gate)


class LightUNet(nn.Module):
    """Gives logits at half resolution.

    Skips are added, not concatenated, and the last doubling is a pixel shuffle, because
    convolutions at full resolution would cost as much as the whole encoder.
    """

    def __init__(self, pretrained: bool = False, cell_px: int = 32) -> None:
        super().__init__()
        encoder: Any = timm.create_model(
            "mobilenetv3_large_100.ra_in1k",
            pretrained=pretrained,
            features_only=True,
            out_indices=(1, 2, 3, 4),
            drop_path_rate=0.2,
        )
        for stage, stride in (2, 8), (4, 16), (5, 32):
            for block in encoder.blocks[stage]:
                block.se = LocalExcite(block.se, stride, cell_px)
        self.encoder = encoder
        channels = zip(encoder.feature_info.channels(), WIDTHS, strict=True)
        self.skips = nn.ModuleList(conv_norm_relu(wide, width, 1) for wide, width in channels)
        self.narrow = nn.ModuleList(conv_norm_relu(b, a, 1) for a, b in pairwise(WIDTHS))
        self.mix = nn.ModuleList(conv_norm_relu(width, width, 3) for width in WIDTHS[:-1])
        self.head = nn.Conv2d(WIDTHS[0], OUTPUTS * 4, 3, padding=1)

    def first_layers(self) -> list[nn.Module]:
        """Those that read half resolution: few weights, and a third of a training step's time."""
        encoder, block = self.encoder, self.encoder.blocks[1][0]
        stem = [encoder.conv_stem, encoder.bn1, encoder.blocks[0]]
        return [*stem, block.conv_pw, block.bn1, block.conv_dw, block.bn2]

    def decoded(self, features: list[Tensor]) -> Tensor:
        """What the head reads, on the grid of the encoder's finest features."""
        x: Tensor = self.skips[-1](features[-1])
        for level in reversed(range(len(self.mix))):
            x = F.interpolate(self.narrow[level](x), scale_factor=2.0, mode="bilinear")
            x = self.mix[level](x + self.skips[level](features[level]))
        return x

    def forward(self, image: Tensor) -> Tensor:
        return F.pixel_shuffle(self.head(self.decoded(self.encoder(image))), 2)
