"""The default network: the light U-Net on an image enlarged by half.

Enlarging adds no detail, but small roofs and narrow lanes then span enough features to be drawn.
"""

from collections.abc import Callable
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from landwatch_models.networks import OUTPUTS
from landwatch_models.networks.light_unet import WIDTHS, LightUNet

ENLARGEMENT = 1.5
CELL_PX = 96
"""Of the enlarged image. Exciting smaller cells would cost a tenth more, for the same result."""
STRIPS = 4
STRIP_HALO_PX, STRIP_HALO_CELLS = 8, 3
"""As far as the finest features see, in the image and on their own grid."""


class FineUNet(LightUNet):
    """Gives logits at three eighths of the resolution, for sides that are multiples of 64."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__(pretrained, CELL_PX)
        self.head = nn.Conv2d(WIDTHS[0], OUTPUTS, 3, padding=1)

    @classmethod
    def from_light(cls, light: nn.Module) -> Self:
        """With a light network's weights. Each logit is the mean of its four."""
        fine, weights = cls(), light.state_dict()
        for name in "head.weight", "head.bias":
            weights[name] = weights[name].unflatten(0, (OUTPUTS, 4)).mean(1)
        fine.load_state_dict(weights)
        return fine.eval()

    def forward(self, image: Tensor) -> Tensor:
        finest = self._finest_by_tiles if torch.onnx.is_in_onnx_export() else self._finest
        features = [finest(image)]
        for stages in (2,), (3, 4), (5, 6):
            x = features[-1]
            for stage in stages:
                x = self.encoder.blocks[stage](x)
            features.append(x)
        logits: Tensor = self.head(self.decoded(features))
        return logits

    def _finest(self, image: Tensor) -> Tensor:
        encoder = self.encoder
        x = F.interpolate(image, scale_factor=ENLARGEMENT, mode="bilinear")
        for layer in encoder.conv_stem, encoder.bn1, encoder.act1, *encoder.blocks[:2]:
            x = layer(x)
        return x

    def _finest_by_tiles(self, image: Tensor) -> Tensor:
        """The same in pieces that stay in the cache, for the graph that a CPU runs."""
        return _by_strips(lambda strip: _by_strips(self._finest, strip, 3), image, 2)


def _by_strips(layers: Callable[[Tensor], Tensor], image: Tensor, axis: int) -> Tensor:
    size, whole, strips = image.shape[axis] // STRIPS, (slice(None),) * axis, []
    for strip in range(STRIPS):
        before, after = strip > 0, strip < STRIPS - 1
        seen = slice(strip * size - before * STRIP_HALO_PX, (strip + 1) * size + STRIP_HALO_PX)
        kept = slice(before * STRIP_HALO_CELLS, -STRIP_HALO_CELLS if after else None)
        strips.append(layers(image[*whole, seen])[*whole, kept])
    return torch.cat(strips, axis)
