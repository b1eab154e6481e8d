"""Arrays put by for later: in memory up to a budget, and beyond it in a temporary file."""

import math
import tempfile
import threading
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MEMORY_BYTES = 300 << 20


class Slot(NamedTuple):
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


Shelved = NDArray[Any] | Slot


class Shelf(AbstractContextManager["Shelf"]):
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._free_bytes = MEMORY_BYTES
        self._file = tempfile.TemporaryFile(prefix="landwatch-")  # noqa: SIM115
        self._lock = threading.Lock()

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def put(self, array: NDArray[Any]) -> Shelved:
        array = np.ascontiguousarray(array)
        with self._lock:
            self._free_bytes -= array.nbytes
            if self._free_bytes >= 0:
                return array
            offset = self._file.seek(0, 2)
            self._file.write(array.data)
        return Slot(offset, array.shape, array.dtype)

    def get(self, shelved: Shelved) -> NDArray[Any]:
        if not isinstance(shelved, Slot):
            return shelved
        with self._lock:
            self._file.seek(shelved.offset)
            data = self._file.read(math.prod(shelved.shape) * shelved.dtype.itemsize)
        return np.frombuffer(data, shelved.dtype).reshape(shelved.shape)
