"""Augmentation that changes what stands on the ground, in place.

Open data has few wide dark roads, long shadows, sands or canals. A model that has seen none takes
the first three for buildings and the last for a road.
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


def _tinted(surface: np.ndarray, warmth: float) -> Pixels:
    colours = surface[..., None] * np.array([1 + warmth, 1, 1 - warmth])
    return np.asarray(colours.clip(0, 255).astype(np.uint8))


def _across_a_line(size: int, random: Generator) -> np.ndarray:
    """Each pixel's distance from a random line."""
    angle, axis = random.uniform(0, np.pi), np.arange(size, dtype=np.float32) - size / 2
    along = axis * np.cos(angle) + axis[:, None] * np.sin(angle)
    return np.asarray(abs(along - random.uniform(-0.5, 0.5) * size))


def splice(rgb: Pixels, label: Pixels, other: Pixels, its_label: Pixels, random: Generator) -> None:
    """A band of another place, so that a roof is known by its look and not by its town's."""
    band = (_across_a_line(len(label), random) < random.uniform(0.1, 0.27) * len(label)).view("u1")
    cv2.copyTo(other, band, rgb)
    cv2.copyTo(its_label, band, label)


def lay_road(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """A straight road of asphalt or dust, which the ground's own texture shows through."""
    across, half_px = _across_a_line(len(label), random), random.uniform(10, 42)
    road = across < half_px
    if not _open_ground(label[road]).all():  # It would run into a building.
        return
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    tone = random.uniform(35, 120) if random.random() < 0.7 else random.uniform(120, 200)
    surface = tone + (grey - grey.mean()) * random.uniform(0.03, 0.2)
    surface += np.interp(across, np.linspace(0, half_px, 6), random.normal(0, 5, 6))  # Wear.
    surface += (across > half_px - 2) * random.uniform(-20, 70)  # The kerb.
    surface += (across < 0.8) * random.uniform(0, 60) * random.integers(2)  # The centre line.
    _blend(rgb, _tinted(surface, random.uniform(-0.04, 0.14)), road, 0.8)
    label[road] = 1 << LandCover.STREET


def dig_canal(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """Smooth water, from silty green to blue, between banks that are not quite straight."""
    banks = cv2.resize(random.normal(0, 1, (16, 16)), label.shape)
    canal = _across_a_line(len(label), random) + banks < random.uniform(7, 32)
    if _open_ground(label[canal]).all():
        hue = np.array([random.uniform(0.6, 0.85), 1, random.uniform(0.7, 1.1)])
        water = (random.uniform(50, 135) + banks[..., None]) * hue
        _blend(rgb, water.astype(np.uint8), canal, 1.0)
        label[canal] = 1 << LandCover.WATER


def drift_sand(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """Smooth pale ground, crossed by fences or tracks that are as straight as a roof's side."""
    sand = _across_a_line(len(label), random) < random.uniform(0.4, 1.2) * len(label)
    if not _open_ground(label[sand]).all():
        return
    grey = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (0, 0), random.uniform(0.3, 3))
    surface = random.uniform(150, 215) + (grey - grey.mean()) * random.uniform(0.03, 0.25)
    for _ in range(random.integers(4)):
        line = _across_a_line(len(label), random) / random.uniform(0.8, 2.5)
        surface -= (
            (1 - line).clip(0) * random.uniform(10, 60) * random.uniform(0.4, 1.2, grey.shape)
        )
    _blend(rgb, _tinted(surface, random.uniform(0.02, 0.16)), sand, random.uniform(0.8, 5))
    label[sand] = 1 << LandCover.BARELAND


def cast_shadows(rgb: Pixels, label: Pixels, random: Generator) -> None:
    """The shadows that the buildings would cast if they were tall."""
    reach = 40
    ray = np.zeros((2 * reach + 1, 2 * reach + 1), np.uint8)
    cv2.line(ray, (reach, reach), random.integers(0, 2 * reach + 1, 2).tolist(), [1])
    shadow = (cv2.dilate((label & ANY == ROOF).view(np.uint8), ray) > 0) & _open_ground(label)
    _blend(rgb, (rgb * random.uniform(0.15, 0.5)).astype(np.uint8), shadow, 0.7)
