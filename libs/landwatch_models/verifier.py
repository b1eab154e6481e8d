"""The classifier that judges each candidate roof: Building or Not Building."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from landwatch_models.engine import Pixels, has_gpu

ONNX_FILE = "verifier.onnx"
WEIGHTS_FILE = "verifier.safetensors"
CROP_PX = 64
CONTEXT = 1.5
LEAST_SIDE_PX = 48
"""A crop is `CONTEXT` times as wide as its candidate, and at least this many grid pixels."""
BATCH = 32

Verify = Callable[[Pixels], NDArray[np.float32]]
"""From a stack of crops to the probability that each shows a building."""


def candidate_crop(image: Pixels, outline: NDArray[np.float64]) -> Pixels:
    """A candidate in its surroundings: red, green, blue, and its own mask.

    `outline` holds its corners as columns and rows of `image`, which is RGB or RGBA.
    """
    low, high = outline.min(axis=0), outline.max(axis=0)
    side = max(LEAST_SIDE_PX, round(CONTEXT * (high - low).max()))
    left, top = np.rint((low + high - side) / 2).astype(int).tolist()
    height, width = image.shape[:2]
    part = image[max(top, 0) : top + side, max(left, 0) : left + side]
    beyond = (max(-top, 0), max(top + side - height, 0), max(-left, 0), max(left + side - width, 0))
    if any(beyond):
        part = np.asarray(cv2.copyMakeBorder(part, *beyond, cv2.BORDER_CONSTANT), np.uint8)
    method = cv2.INTER_AREA if side > 2 * CROP_PX else cv2.INTER_LINEAR
    crop = np.empty((CROP_PX, CROP_PX, 4), np.uint8)
    crop[..., : image.shape[2]] = cv2.resize(part, (CROP_PX, CROP_PX), interpolation=method)
    corners = np.rint(((outline - (left, top)) * CROP_PX / side - 0.5) * 16).astype(np.int32)
    crop[..., 3] = cv2.fillPoly(np.zeros(crop.shape[:2], np.uint8), [corners], (255,), shift=4)
    return crop


def joint_confidence(segmenter: ArrayLike, classifier: ArrayLike) -> NDArray[np.float64]:
    """The two networks have an equal say: their odds are averaged."""
    both = np.clip(np.array([segmenter, classifier], np.float64), 0.01, 0.99)
    odds = np.sqrt((both / (1 - both)).prod(axis=0))
    return np.asarray(odds / (1 + odds))


def load_verifier(folder: Path) -> Verify | None:
    """None for a model folder that has no classifier."""
    if not (folder / ONNX_FILE).is_file():
        return None
    if has_gpu():
        from landwatch_models.networks.verifier_net import torch_verifier

        return torch_verifier(folder / WEIGHTS_FILE, "cuda")
    from landwatch_models.onnx_engine import open_session

    session = open_session(
        folder / ONNX_FILE, [("crops", "tensor(uint8)", 4), ("building", "tensor(float)", 1)]
    )

    def verify(crops: Pixels) -> NDArray[np.float32]:
        batches = np.split(crops, range(BATCH, len(crops), BATCH))
        return np.concatenate([session.run(None, {"crops": batch})[0] for batch in batches])

    return verify
