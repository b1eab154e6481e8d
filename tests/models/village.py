"""A drawn village at 0.3 m a pixel, with its roofs."""

import cv2
import numpy as np


def draw_village(height, width, seed=0):
    """RGBA, and a mask of the roofs."""
    random = np.random.default_rng(seed)
    patches = cv2.resize(random.normal(0, 8, (height // 24, width // 24, 1)), (width, height))
    rgb = np.array([110.0, 125, 80]) + patches[..., None]
    roofs = np.zeros((height, width), bool)
    for row in range(16, height - 64, 80):
        for column in range(16, width - 64, 80):
            top, left = row + random.integers(12), column + random.integers(12)
            bottom, right = top + random.integers(28, 44), left + random.integers(32, 48)
            rgb[top + 5 : bottom + 5, left + 5 : right + 5] *= 0.35
            rgb[top:bottom, left:right] = random.choice([(190, 110, 85), (185, 185, 190)])
            rgb[(top + bottom) // 2 : bottom, left:right] *= 0.8
            roofs[top:bottom, left:right] = True
    rgb = cv2.GaussianBlur(rgb + random.normal(0, 6, (height, width, 1)), (0, 0), 0.6)
    return np.dstack([rgb.clip(0, 255), np.full(roofs.shape, 255)]).astype(np.uint8), roofs
