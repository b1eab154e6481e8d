"""An image's edges in a form that survives a change of season, light and camera."""

import cv2
import numpy as np
from numpy.typing import NDArray

FAINT_GRADIENT = 0.6
"""Grey levels a pixel. Fainter edges than this are noise, and count for little."""


def edge_field(rgba: NDArray[np.uint8], blur_px: float) -> NDArray[np.float32]:
    """Each pixel's edge direction as a vector of doubled angle, in two bands.

    Doubling the angle makes dark-on-light the same as light-on-dark, as when a road runs through
    crops one month and bare soil the next. The length nears 1 where an edge stands out from its
    neighbourhood, and is 0 on and beside pixels with no data.
    """
    sharp = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY).astype(np.float32)
    grey = cv2.GaussianBlur(sharp, (0, 0), blur_px)
    dx = cv2.Sobel(grey, cv2.CV_32F, 1, 0, scale=1 / 8)
    dy = cv2.Sobel(grey, cv2.CV_32F, 0, 1, scale=1 / 8)
    dx2, dy2 = dx * dx, dy * dy
    energy = dx2 + dy2
    reach = 2 * round(2 * blur_px) + 3
    inside = cv2.erode(np.ascontiguousarray(rgba[..., 3]), np.ones((reach, reach), np.uint8)) == 255
    energy *= inside
    scale = inside / (energy + cv2.blur(energy, (15, 15)) + FAINT_GRADIENT**2)
    return np.asarray(cv2.merge([(dx2 - dy2) * scale, 2 * dx * dy * scale]), np.float32)
