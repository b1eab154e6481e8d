"""Turns decisions on findings into labelled tiles, in the folder that training reads."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely
from geopandas import GeoSeries
from rasterio.features import rasterize

from landwatch_contracts.enums import LandCover
from landwatch_geo.blocks import read_window
from landwatch_geo.window import Window
from landwatch_models.model import NO_DATA_COLOUR
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.work import Work
from landwatch_portal.drawing.evidence import Sight, sight_of
from landwatch_portal.lessons import CLAIMS, Lesson

LEAST_PX, MOST_PX = 256, 1024
CONTEXT_PX = 32
HELD_OUT_EVERY = 5
"""Of the confirmed, and of the dismissed, which are the rarer and the more telling."""


def write_examples(work: Work, site: str, lessons: Sequence[Lesson], path: Path) -> None:
    """A zip. Both dates of a finding share a split."""
    index, counts = [], {True: 0, False: 0}
    with zipfile.ZipFile(path, "w") as packed:
        for lesson in lessons:
            counts[lesson.confirmed] += 1
            split = "train" if counts[lesson.confirmed] % HELD_OUT_EVERY else "val"
            for entry, files in _tiles(work, lesson):
                index.append({"source": f"reviews of {site}", "split": split, **entry})
                for name, data in files.items():
                    packed.writestr(name, data)
        packed.writestr("index.json", json.dumps(index, indent=1))


def _tiles(work: Work, lesson: Lesson) -> Iterator[tuple[dict[str, Any], dict[str, bytes]]]:
    finding = work.session.get_one(Finding, lesson.finding)
    for side, value in lesson.labels.items():
        sight = sight_of(work, finding, side)
        if sight is None or not sight.outline.area:
            continue
        grid, window = sight.grid, _window(sight)
        if (raster := read_window(sight.image, grid, window)) is None:
            continue
        inside = rasterize([sight.outline], window.shape, transform=grid.transform(window))
        label = (inside * raster.valid * value).astype(np.uint8)
        if not label.any():
            continue
        rgb = np.where(raster.valid[..., None], raster.pixels[..., :3], NO_DATA_COLOUR)
        names = f"{finding.id}-{side}.png", f"{finding.id}-{side}.label.png"
        ground = GeoSeries([sight.outline.envelope], crs=grid.crs).to_crs(4326).iloc[0]
        entry = {
            "image": names[0],
            "label": names[1],
            "gsd": grid.resolution_m,
            "outline": shapely.to_wkt(ground, 7),
        }
        cover, presence = CLAIMS[finding.kind]
        if cover is LandCover.BUILDING and presence[side]:
            roof = max(shapely.get_parts(sight.outline), key=shapely.area)
            corners = shapely.get_coordinates(roof.exterior) * (1, -1) / grid.resolution_m
            entry["candidate"] = (corners - window[:2]).round(2).tolist()
        pictures = (cv2.imencode(".png", p.astype(np.uint8))[1] for p in (rgb[..., ::-1], label))
        yield entry, {name: png.tobytes() for name, png in zip(names, pictures, strict=True)}


def _window(sight: Sight) -> Window:
    """A square around the finding, or around a part of a very large one."""
    around = sight.grid.window_around(sight.outline)
    side = max(LEAST_PX, max(around.shape) + 2 * CONTEXT_PX)
    if side > MOST_PX:
        side, around = MOST_PX, sight.grid.window_around(sight.outline.representative_point())
    left, top = (around.left + around.right - side) // 2, (around.top + around.bottom - side) // 2
    return Window(left, top, left + side, top + side)
