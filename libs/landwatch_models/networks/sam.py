"""Segment Anything's image encoder, with a class decoder in place of its prompts."""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F
from transformers import SamModel, SamVisionConfig, SamVisionModel

from landwatch_models.card import SAM_WINDOW_PX
from landwatch_models.networks import OUTPUTS
from landwatch_models.networks.light_unet import conv_norm_relu

SIZES: dict[str, dict[str, Any]] = {
    "sam-vit-base": {},
    "sam-vit-large": {
        "hidden_size": 1024,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
        "global_attn_indexes": [5, 11, 17, 23],
    },
}


class Sam(nn.Module):
    """Takes windows of `SAM_WINDOW_PX` only, and gives logits at half resolution."""

    def __init__(self, name: str, pretrained: bool = False) -> None:
        super().__init__()
        config = SamVisionConfig(image_size=SAM_WINDOW_PX, initializer_range=0.02, **SIZES[name])
        self.encoder: Any = SamVisionModel(config).vision_encoder
        if pretrained:
            published = SamModel.from_pretrained(f"facebook/{name}", use_safetensors=True)
            self.encoder.load_state_dict(self._narrowed(published.vision_encoder.state_dict()))
        self.detail = nn.Sequential(
            conv_norm_relu(3, 16, 3), nn.MaxPool2d(4), conv_norm_relu(16, 64, 3)
        )
        self.coarse = conv_norm_relu(config.output_channels, 64, 3)
        self.head = nn.Sequential(
            conv_norm_relu(64, 64, 3), nn.Conv2d(64, OUTPUTS * 4, 3, padding=1)
        )

    def _narrowed(self, weights: dict[str, Tensor]) -> dict[str, Tensor]:
        """The middle of each table of positions, since they were learnt on 1024 pixels."""
        for name, own in self.encoder.state_dict().items():
            for axis, size in enumerate(own.shape):
                weights[name] = weights[name].narrow(
                    axis, (weights[name].shape[axis] - size) // 2, size
                )
        return weights

    def forward(self, image: Tensor) -> Tensor:
        coarse = self.coarse(self.encoder(image).last_hidden_state)
        x = F.interpolate(coarse, scale_factor=4.0, mode="bilinear") + self.detail(image)
        return F.pixel_shuffle(self.head(x), 2)
