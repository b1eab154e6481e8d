"""What runs a network, and which one this machine gets."""

import ctypes
import importlib.util
import sys
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
HALF = 127
"""A pixel is a building only above this. Winning against five classes of ground that share the
rest would make roofs larger in the land cover than in their footprints.
"""


class Engine(Protocol):
    workers: int
    """How many calls at once pay."""

    def cover(self, rgb: Pixels) -> Pixels:
        """The cover of an RGB image whose sides are multiples of the network's stride."""


def has_gpu() -> bool:
    """Whether torch can use CUDA. The driver is asked first, as importing torch takes seconds."""
    if importlib.util.find_spec("torch") is None:
        return False
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    if driver.cuInit(0) != 0:  # It fails where no device is visible.
        return False
    import torch

    return torch.cuda.is_available()
