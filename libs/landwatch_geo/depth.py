"""Which value of a 16-bit or floating-point orthophoto is white."""

from collections.abc import Sequence

import numpy as np

from landwatch_geo.decode import open_decoder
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
        with open_decoder(source) as decoder:
            for row in np.linspace(0, height, SAMPLED_ROWS + 2, dtype=int)[1:-1].tolist():
                samples.append(decoder.sample(Window(0, row, width, row + 1)).max(axis=1))
    values = np.concatenate(samples)
    values = values[(values > 0) & (values < USUAL_WHITES[-1])]  # The ends may be a border.
    if not values.size:
        return 255.0
    top = float(np.quantile(values, 0.999))
    return next((white for white in USUAL_WHITES if LEAST_USE <= top / white <= 1.01), top)
