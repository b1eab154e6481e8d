"""U-Net and DeepLabV3+ on a ResNet, from segmentation-models-pytorch."""

import segmentation_models_pytorch as smp
from torch import nn

from landwatch_models.networks import OUTPUTS


def unet(resnet: str, pretrained: bool) -> nn.Module:
    network: nn.Module = smp.Unet(
        f"tu-{resnet}", encoder_weights=pretrained or None, classes=OUTPUTS
    )
    return network


def deeplab(resnet: str, pretrained: bool) -> nn.Module:
    """Its pyramid's last branch averages over 144 pixels, not over the whole block."""
    network = smp.DeepLabV3Plus(f"tu-{resnet}", encoder_weights=pretrained or None, classes=OUTPUTS)
    network.decoder.aspp[0].convs[-1][0] = nn.AvgPool2d(9, 1, 4, count_include_pad=False)
    local: nn.Module = network
    return local
