"""The numbered parts of a raster, each as a small mask."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Region(NamedTuple):
    number: int
    box: tuple[slice, slice]
    """Its rows and columns in the raster."""
    mask: NDArray[np.bool_]


def regions_of(labels: NDArray[np.integer]) -> list[Region]:
    """One for each number but 0. They are found from the ends of runs, which are few."""
    padded = np.pad(labels, ((0, 0), (1, 1)))
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), labels.shape[1] + 1)
    starting, ending = padded[rows, columns + 1], padded[rows, columns]
    top, left = np.full((2, starting.max(initial=0) + 1), max(labels.shape))
    bottom, right = np.zeros((2, len(top)), int)
    np.minimum.at(top, starting, rows)
    np.minimum.at(left, starting, columns)
    np.maximum.at(bottom, ending, rows + 1)
    np.maximum.at(right, ending, columns)
    boxes = {n: np.s_[top[n] : bottom[n], left[n] : right[n]] for n in np.flatnonzero(bottom) if n}
    return [Region(int(n), box, labels[box] == int(n)) for n, box in boxes.items()]
