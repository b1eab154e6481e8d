"""Which value of a 16-bit or floating-point orthophoto is white."""

from collections.abc import Sequence

import numpy as np

from landwatch_geo.decode import read_values
from landwatch_geo.raster_file import open_raster
from landwatch_geo.source import Source
from landwatch_geo.window import Window

USUAL_WHITES = (1, 255, 1023, 4095, 16383, 65535)
LEAST_USE = 0.6
"""Values that stay below this share of a usual range were not made for it, and are stretched."""
SAMPLED_ROWS = 12
SAMPLED_FILES = 24


def find_white(sources: Sequence[Source]) -> float:
    """One value for the whole survey, so that its tiles match. Tags are ignored: they often lie."""
    deep = [source for source in sources if source.dtype != "uint8" and len(source.bands) == 3]
    samples = [np.empty(0)]
    for source in deep[:: len(deep) // SAMPLED_FILES + 1]:
        width, height = source.placement.width, source.placement.height
        with open_raster(source.path) as dataset:
            for row in np.linspace(0, height, SAMPLED_ROWS + 2, dtype=int)[1:-1]:
                if read := read_values(dataset, source, Window(0, row, width, row + 1)):
                    values, valid = read
                    brightest = values[..., :3].max(axis=2)
                    samples.append(brightest.ravel() if valid is None else brightest[valid > 0])
    values = np.concatenate(samples)
    values = values[values > 0]
    if not values.size:
        return 255.0
    top = float(np.quantile(values, 0.999))
    return next((white for white in USUAL_WHITES if LEAST_USE <= top / white <= 1.01), top)
