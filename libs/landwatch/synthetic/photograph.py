"""A scene as a drone would see it: painted, lit by the sun, and blurred by a lens."""

import math

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from landwatch.synthetic.canvas import Canvas, Pixels, rgb
from landwatch.synthetic.houses import paint_house
from landwatch.synthetic.land import paint_land
from landwatch.synthetic.scene import Scene
from landwatch.synthetic.trees import paint_tree

SKY = rgb((0.44, 0.47, 0.53))
"""The share of the light that still reaches a shadow."""
LONGEST_SHADOW_M = 20


def photograph(
    canvas: Canvas, scene: Scene, season: Generator, weather: Generator
) -> NDArray[np.uint8]:
    """3 × rows × columns. Afterwards the canvas holds the scene's heights."""
    canvas.height[:] = 0
    paint_land(canvas, scene, season)
    for house in scene.houses:
        paint_house(canvas, house)
    for tree in scene.trees:
        paint_tree(canvas, tree)

    azimuth, elevation = np.radians([weather.uniform(140, 220), weather.uniform(64, 72)])
    sun = _sunlight(canvas, float(azimuth), float(elevation))
    exposure = rgb(weather.uniform(0.96, 1.06) * weather.normal(1, 0.012, 3))
    lit = canvas.colour * (SKY * exposure * _open_sky(canvas) + (1 - SKY) * exposure * sun)
    grain = weather.standard_normal(sun.shape, np.float32) * 1.3 + weather.uniform(2, 7)
    bands = [cv2.convertScaleAbs(cv2.GaussianBlur(band, (3, 3), 0.55) + grain) for band in lit]
    return np.array(bands, np.uint8)


def _sunlight(canvas: Canvas, azimuth: float, elevation: float) -> Pixels:
    """1 on level ground in the open, more on a slope that faces the sun, 0 in a shadow."""
    height, pixel_m, climb = canvas.height, canvas.resolution_m, math.tan(elevation)
    east, south = math.sin(azimuth), -math.cos(azimuth)
    # Each pass doubles how far the shadows reach.
    horizon, size = height, height.shape[::-1]
    for doubling in range(math.ceil(math.log2(LONGEST_SHADOW_M / pixel_m))):
        dx, dy = round(east * 2**doubling), round(south * 2**doubling)
        move = np.array([[1, 0, -dx], [0, 1, -dy]], float)
        moved = cv2.warpAffine(horizon, move, size, flags=cv2.INTER_NEAREST, borderValue=(-99,))
        horizon = np.maximum(horizon, moved - math.hypot(dx, dy) * pixel_m * climb)
    unshaded = cv2.GaussianBlur(np.clip(1 - 3 * (horizon - height), 0, 1), (0, 0), 0.2 / pixel_m)

    rise = east * cv2.Sobel(height, -1, 1, 0, ksize=1) + south * cv2.Sobel(
        height, -1, 0, 1, ksize=1
    )
    slope = cv2.medianBlur(rise, 5) / (2 * pixel_m)  # The median drops walls, which are thin.
    sunlight: Pixels = unshaded * (1 - np.clip(slope, -0.6, 0.9) * (1.1 / climb))
    return sunlight


def _open_sky(canvas: Canvas) -> Pixels:
    """Less at the foot of a wall and between crowns."""
    size = round(2.5 / canvas.resolution_m) | 1
    sheltered = cv2.blur(canvas.height, (size, size)) - canvas.height
    open_sky: Pixels = 1 - np.clip(0.12 * sheltered, 0, 0.3)
    return open_sky
