"""Readies a trained network for more training."""

from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from landwatch_models.networks.light_unet import LightUNet


def fix_statistics(network: nn.Module) -> None:
    """Batch normalisation keeps what it learnt: small batches of one region would spoil it."""
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eval()


def speed_up_on_cpu(network: LightUNet, fine_tuning: bool) -> None:
    """Steps round the slowest gradients, which more than doubles the rate.

    oneDNN has no fast bfloat16 gradients for wide or strided depthwise convolutions, so those run
    in float32. In a trained network the wide ones and the layers at half resolution stay as they
    are, and each normalisation is folded into the convolution before it.
    """
    if fine_tuning:
        for layer in network.first_layers():
            layer.requires_grad_(False)
    for convolution, norm in pairwise(network.modules()):
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            wide = convolution.groups > 1 and convolution.kernel_size != (3, 3)
            strided = convolution.groups > 1 and convolution.stride != (1, 1)
            if wide and fine_tuning:
                convolution.requires_grad_(False)
            exact = strided and any(p.requires_grad for p in (convolution.weight, norm.weight))
            exact |= wide and not fine_tuning
            # Folded in, a scale that learns would need the slow gradient of the weights.
            folded = fine_tuning and convolution.weight.requires_grad == norm.weight.requires_grad
            if folded:
                norm.forward = getattr(norm, "act", nn.Identity()).forward  # type: ignore[method-assign]
            convolution.forward = partial(_convolve, convolution, norm if folded else None, exact)  # type: ignore[method-assign]


def _convolve(layer: nn.Conv2d, norm: nn.BatchNorm2d | None, exact: bool, x: Tensor) -> Tensor:
    weight: Tensor = layer.weight
    bias = None
    if norm:
        assert norm.running_mean is not None and norm.running_var is not None
        scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
        weight, bias = weight * scale.view(-1, 1, 1, 1), norm.bias - norm.running_mean * scale
    shape: Any = layer.stride, layer.padding, layer.dilation, layer.groups
    if not exact:
        return F.conv2d(x, weight, bias, *shape)
    with torch.autocast("cpu", enabled=False):
        return F.conv2d(x.float(), weight, bias, *shape).to(x.dtype)
