"""How blurred a survey is, as the width of its edges."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

SPAN_M = 2.7
"""The widest edge that can be measured."""
STRONGEST = 0.95
LEAST_RISE_LEVELS = 12


def edge_width_m(grey: NDArray[Any], resolution_m: float) -> float | None:
    """The rise across the strongest edges over their steepest slope. None if there are no edges.

    Being a ratio, it does not depend on exposure. It is the worse of the two directions, since
    motion blurs in one.
    """
    span = np.ones((round(SPAN_M / resolution_m) | 1, 1), np.uint8)
    widths = []
    for image in (grey, grey.T):
        calm = cv2.blur(image.astype(np.float32, order="C"), (3, 1))  # Along the edge, for noise.
        rise = cv2.morphologyEx(calm, cv2.MORPH_GRADIENT, span)[1:]
        slope = cv2.dilate(cv2.absdiff(calm[1:], calm[:-1]), span[2:])
        strong = rise >= max(np.quantile(rise[::2, ::2], STRONGEST), LEAST_RISE_LEVELS)
        if strong.any():
            widths.append(float(rise[strong].sum() / slope[strong].sum()) * resolution_m)
    return max(widths, default=None)
