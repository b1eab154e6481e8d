"""Land cover for an image of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from landwatch_models.card import DEFAULT_FOLDER, ONNX_FILE, ModelCard, read_card
from landwatch_models.engine import Engine, Pixels, has_gpu
from landwatch_models.verifier import Verify, load_verifier

HALO_PX = 64
"""The context on each side of a window, where an image is too large for one."""
WINDOW_PX = 1472
"""The most that the network sees at once, which bounds its memory: a block with a wide halo."""
HEAVY_WINDOW_PX = 768
"""The same for the larger networks, which then take a block in four parts."""
NO_DATA_COLOUR = 124, 116, 104
"""What the network sees in place of no data, in training too. Standardised, it is zero."""


@dataclass(frozen=True)
class Model:
    card: ModelCard
    engine: Engine
    folder: Path
    verifier: Verify | None = None

    @property
    def workers(self) -> int:
        """How many calls of `segment` at once pay. On a CPU each call uses one thread."""
        return self.engine.workers

    def segment(self, rgba: Pixels) -> Pixels:
        """The cover of an image at the card's resolution, all zeros where alpha is.

        Two images agree on the ground that they share, away from their sides, if their corners
        are a multiple of the card's stride apart. Threads may share a model.
        """
        cover = np.zeros(rgba.shape, np.uint8)
        valid = np.ascontiguousarray(rgba[..., 3])
        left, top, width, height = cv2.boundingRect(valid)
        light = self.card.architecture in ("fine-unet", "light-unet")
        size = self.card.fixed_px or (WINDOW_PX if light else HEAVY_WINDOW_PX)
        stride = self.card.stride_px
        for (rows, kept_rows), (columns, kept_columns) in product(
            _spans(top, top + height, size, stride), _spans(left, left + width, size, stride)
        ):
            seen = valid[rows, columns]
            if seen[kept_rows, kept_columns].any():
                window = self.engine.cover(self._filled(rgba[rows, columns], seen))
                kept = kept_rows, kept_columns
                cv2.copyTo(window[kept], seen[kept], cover[rows, columns][kept])
        return cover

    def _filled(self, rgba: Pixels, valid: Pixels) -> Pixels:
        """The colours, at a size that the network takes."""
        stride = self.card.stride_px
        height, width = (self.card.fixed_px or side + -side % stride for side in valid.shape)
        rgb = np.empty((height, width, 3), np.uint8)
        rgb[:] = np.tile(np.uint8(NO_DATA_COLOUR), (width, 1))  # type: ignore[arg-type]
        inside = rgb[: valid.shape[0], : valid.shape[1]]
        cv2.copyTo(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), valid, inside)
        return rgb


def _spans(first: int, stop: int, size: int, stride: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping windows along one axis, each with the part of it that is kept."""
    start, margin = first - first % stride, 0
    while start + size < stop:
        yield slice(start, start + size), slice(margin, size - HALO_PX)
        start, margin = start + size - 2 * HALO_PX, HALO_PX
    yield slice(start, stop), slice(margin, stop - start)


def load_model(folder: Path | None = None) -> Model:
    """A model folder, by default the shipped one, on a GPU if there is one.

    A folder holds numbers and a graph of standard operators: loading it runs no code of its own.
    """
    folder = folder or DEFAULT_FOLDER
    card = read_card(folder)
    if has_gpu():
        import torch

        from landwatch_models.networks.catalogue import load_network
        from landwatch_models.torch_engine import TorchEngine

        network = load_network(folder, card.architecture)
        return Model(
            card, TorchEngine(network, "cuda", torch.float16), folder, load_verifier(folder)
        )
    from landwatch_models.onnx_engine import OnnxEngine

    return Model(card, OnnxEngine(folder / ONNX_FILE), folder, load_verifier(folder))
