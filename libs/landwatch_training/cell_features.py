"""Frozen DINOv2 features, which tell a tree from a field on any continent."""

from itertools import pairwise, product
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from landwatch_models.engine import Pixels
from landwatch_models.networks.served import Standardise
from landwatch_training.device import autocast, best_device
from landwatch_training.start import fetching

ENCODER = "facebook/dinov2-small"
LAYERS = 5, 9
"""The earlier one keeps to a cell's own texture, and the later one knows what it is part of."""
PATCH_PX = 14
CELL_M = 3.2
WINDOW_CELLS = 32


class CellFeatures:
    def __init__(self) -> None:
        self._device = best_device()
        with fetching(ENCODER):
            self._encoder: Any = AutoModel.from_pretrained(ENCODER, use_safetensors=True)
        self._encoder.to(self._device).eval()
        del self._encoder.encoder.layer[max(LAYERS) :]

    @torch.inference_mode()
    def __call__(self, rgb: Pixels, resolution_m: float) -> NDArray[np.float32]:
        """Rows × columns × features, for square cells that divide the image evenly."""
        rows, columns = (max(1, round(side * resolution_m / CELL_M)) for side in rgb.shape[:2])
        size = columns * PATCH_PX, rows * PATCH_PX
        method = cv2.INTER_AREA if size[0] < rgb.shape[1] else cv2.INTER_CUBIC
        image = Standardise()(torch.from_numpy(cv2.resize(rgb, size, interpolation=method))[None])
        features = torch.empty(rows, columns, self._encoder.config.hidden_size * len(LAYERS))
        for (top, bottom), (left, right) in product(_parts(rows), _parts(columns)):
            window = image[
                ..., top * PATCH_PX : bottom * PATCH_PX, left * PATCH_PX : right * PATCH_PX
            ]
            with autocast(self._device):
                states = self._encoder(window.to(self._device), output_hidden_states=True)
            layers = [states.hidden_states[layer][0, 1:].float() for layer in LAYERS]
            cells = torch.cat([torch.layer_norm(x, x.shape[1:]) for x in layers], 1)
            features[top:bottom, left:right] = cells.view(bottom - top, right - left, -1)
        return features.numpy()


def _parts(cells: int) -> list[tuple[int, int]]:
    count = -(-cells // WINDOW_CELLS)
    return list(pairwise(cells * part // count for part in range(count + 1)))
