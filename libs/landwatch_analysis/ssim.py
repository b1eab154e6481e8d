"""Structural similarity (Wang, Bovik, Sheikh and Simoncelli, 2004) between two dates."""

import cv2
import numpy as np
from numpy.typing import NDArray

SIGMA_PX = 1.5
LUMINANCE_FLOOR = (0.01 * 255) ** 2
CONTRAST_FLOOR = (0.03 * 255) ** 2


def local_ssim(
    before: NDArray[np.uint8], after: NDArray[np.uint8], both: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """SSIM around each pixel of two RGBA images. It means something only where `both` have data.

    The earlier image is first scaled to the later one's brightness: a dull day is no change.
    """
    x, y = (
        cv2.cvtColor(image, cv2.COLOR_RGBA2GRAY).astype(np.float32) * both
        for image in (before, after)
    )
    x *= (y.sum() + 1) / (x.sum() + 1)
    mean_x, mean_y, mean_xy, mean_squares = (
        cv2.GaussianBlur(values, (11, 11), SIGMA_PX) for values in (x, y, x * y, x * x + y * y)
    )
    product, squares = mean_x * mean_y, mean_x * mean_x + mean_y * mean_y
    luminance = (2 * product + LUMINANCE_FLOOR) / (squares + LUMINANCE_FLOOR)
    structure = (2 * (mean_xy - product) + CONTRAST_FLOOR) / (
        mean_squares - squares + CONTRAST_FLOOR
    )
    return np.asarray(luminance * structure, np.float32)
