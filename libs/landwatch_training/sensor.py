"""Augmentation that changes how the ground was photographed."""

import cv2
import numpy as np
from numpy.random import Generator

from landwatch_models.engine import Pixels
from landwatch_models.model import NO_DATA_COLOUR


def refocus(rgb: Pixels, random: Generator) -> Pixels:
    """As soft as an enlarged satellite view, or as crisp as a shrunken drone photo."""
    if random.random() < 0.3:
        scale = 1 / random.uniform(1.2, 2.6)
        small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        _, jpeg = cv2.imencode(
            ".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(random.uniform(55, 98))]
        )
        method = cv2.INTER_CUBIC if random.random() < 0.5 else cv2.INTER_LINEAR
        decoded = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        return np.asarray(cv2.resize(decoded, rgb.shape[1::-1], interpolation=method))
    amount = random.uniform(-0.3, 1.2)
    return np.asarray(
        cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (3, 3), 0), -amount, 0)
    )


def recolour(rgb: Pixels, random: Generator) -> Pixels:
    """Another saturation, contrast, exposure and colour cast. Most changes are mild."""
    strength = random.uniform(0.3, 1)

    def factor(low: float, high: float, count: int = 1) -> np.ndarray:
        return np.exp(strength * random.uniform(np.log(low), np.log(high), count))

    saturation = factor(0.5, 2.0)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    mixed = cv2.transform(rgb, mixing + strength * random.normal(0, 0.03, (3, 3)))
    mean = np.mean(cv2.mean(mixed)[:3]) / 255
    levels = mean + (np.linspace(0, 1, 256)[:, None] - mean) * factor(0.6, 1.7)
    if random.random() < 0.15:  # Stretched until shade is black and pale ground burns out.
        spread = np.mean(cv2.meanStdDev(mixed)[1]) / 255
        gain = np.clip(random.uniform(0.18, 0.36) / (spread + 1e-3), 1, 4)
        levels = random.uniform(0.4, 0.8) + (np.linspace(0, 1, 256)[:, None] - mean) * gain
    levels = (levels * factor(0.55, 1.5) * factor(0.88, 1.14, 3)).clip(0, 1) ** factor(0.7, 1.4)
    return np.asarray(cv2.LUT(mixed, (levels * 255 + 0.5).astype(np.uint8)[None]))


def cut_off(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """Ends the survey along a line, in place, so that the model learns what no data looks like."""
    angle = random.integers(4) * np.pi / 2 if random.random() < 0.5 else random.uniform(0, 7)
    axis = np.linspace(-1, 1, len(label), dtype=np.float32)
    beyond = axis * np.cos(angle) + axis[:, None] * np.sin(angle) > random.uniform(0.4, 1)
    rgb[beyond], label[beyond] = NO_DATA_COLOUR, 0
