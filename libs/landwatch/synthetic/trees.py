"""Painting broad-leaved trees and date palms."""

import numpy as np
import shapely

from landwatch.synthetic.canvas import Canvas, rgb
from landwatch.synthetic.scene import Tree


def paint_tree(canvas: Canvas, tree: Tree) -> None:
    reach = 1.3 * tree.radius_m
    brush = canvas.brush(
        shapely.box(tree.x - reach, tree.y - reach, tree.x + reach, tree.y + reach)
    )
    rng = np.random.default_rng(int(abs(tree.x * 7919 + tree.y * 104729)))
    x, y = brush.xy[0] - float(tree.x), brush.xy[1] - float(tree.y)
    out = np.hypot(x, y) / float(tree.radius_m)
    if tree.palm:
        fronds = np.sin(13 * np.arctan2(y, x) + float(rng.uniform(0, 6)) + brush.noise(medium=0.5))
        out = out / (0.82 + 0.2 * fronds)
        height = float(rng.uniform(6, 9)) - 1.2 * out**2 + 0.25 * fronds
        leaf = rgb((92, 112, 72)) * (1 + 0.2 * fronds * out + brush.noise(0.08))
    else:
        out = out + brush.noise(0.06, 0.11)
        dome = np.sqrt(np.clip(1 - out**2, 0, 1))
        height = float(tree.radius_m) * (1.1 + 0.7 * dome) + brush.noise(0.15, 0.55)
        leaf = rgb((72, 92, 58)) * (0.78 + 0.22 * dome + brush.noise(0.15, 0.2))
    edge = np.clip((1 - out) * float(tree.radius_m / canvas.resolution_m), 0, 1)
    brush.share = edge * (height > canvas.height[brush.window])
    brush.paint(leaf * rgb(rng.normal(1, 0.07) * rng.normal(1, 0.03, 3)), height)
