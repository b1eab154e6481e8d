"""Augmentation that changes what stands on the ground, in place.

Open data has few wide dark roads or long shadows, and a model that has seen none takes them for
buildings.
"""

import cv2
import numpy as np
from numpy.random import Generator

from landwatch_contracts.enums import LandCover
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY, ROOF


def _open_ground(label: Pixels) -> np.ndarray:
    return np.asarray((label > 0) & (label & ROOF == 0))


def _blend(rgb: Pixels, over: Pixels, where: np.ndarray, softness_px: float) -> None:
    share = cv2.GaussianBlur(where.astype(np.float32), (0, 0), softness_px)
    rgb[:] = cv2.blendLinear(over, rgb, share, 1 - share)


def lay_road(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """A straight road of asphalt or dust, which the ground's own texture shows through."""
    angle, half_px = random.uniform(0, np.pi), random.uniform(10, 42)
    axis = np.arange(len(label), dtype=np.float32) - len(label) / 2
    along = axis * np.cos(angle) + axis[:, None] * np.sin(angle)
    across = abs(along - random.uniform(-0.5, 0.5) * len(label))
    road = across < half_px
    if not _open_ground(label[road]).all():  # It would run into a building.
        return
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    tone = random.uniform(35, 120) if random.random() < 0.7 else random.uniform(120, 200)
    surface = tone + (grey - grey.mean()) * random.uniform(0.03, 0.2)
    surface += np.interp(across, np.linspace(0, half_px, 6), random.normal(0, 5, 6))  # Wear.
    surface += (across > half_px - 2) * random.uniform(-20, 70)  # The kerb.
    surface += (across < 0.8) * random.uniform(0, 60) * random.integers(2)  # The centre line.
    warmth = random.uniform(-0.04, 0.14)
    colours = surface[..., None] * np.array([1 + warmth, 1, 1 - warmth])
    _blend(rgb, colours.clip(0, 255).astype(np.uint8), road, 0.8)
    label[road] = 1 << LandCover.STREET


def cast_shadows(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """The shadows that the buildings would cast if they were tall."""
    reach = 40
    ray = np.zeros((2 * reach + 1, 2 * reach + 1), np.uint8)
    cv2.line(ray, (reach, reach), random.integers(0, 2 * reach + 1, 2).tolist(), [1])
    shadow = (cv2.dilate((label & ANY == ROOF).view(np.uint8), ray) > 0) & _open_ground(label)
    _blend(rgb, (rgb * random.uniform(0.15, 0.5)).astype(np.uint8), shadow, 0.7)
