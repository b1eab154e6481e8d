"""Surveys whose cover says exactly what a test wants, to test the logic without a model."""

import datetime
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame
from rasterio.features import geometry_mask

from landwatch_analysis.audit import audit_site
from landwatch_analysis.classify import classify_block
from landwatch_analysis.compare import compare
from landwatch_analysis.join import join_blocks
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import LandCover, LayerKind
from landwatch_geo.alignment import Alignment
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.quality import Quality
from landwatch_geo.raster import Raster

GRID = Grid(32636, 0.3, block_px=200)
WEST, SOUTH = 330_000, 3_420_000
"""A corner of four blocks. Their sides fall every 60 m from here."""
THRESHOLDS = Thresholds()


def box(x, y, width, height):
    return shapely.box(WEST + x, SOUTH + y, WEST + x + width, SOUTH + y + height)


def point(x, y):
    return shapely.Point(WEST + x, SOUTH + y)


GROUND = box(0, 0, 120, 120)
WINDOW = GRID.window_around(GROUND)


def mask(shape):
    return geometry_mask([shape], WINDOW.shape, GRID.transform(WINDOW), invert=True)


def texture(seed):
    noise = np.random.default_rng(seed).normal(0, 60, WINDOW.shape)
    return cv2.GaussianBlur(noise, (0, 0), 1.2)


def survey(
    week, roofs=(), *, missed=(), unclear=(), land=(), furrows=(), seen=GROUND, heights=None,
    alignment=None, dated=True, grid=GRID,
):  # fmt: skip
    """`missed` roofs are in the picture but not in the cover; `unclear` ones are half in it."""
    grey = 110 + texture(0)
    cover = np.zeros((*WINDOW.shape, 4), np.uint8)
    cover[:] = LandCover.FIELD, 0, 0, 250
    for shape, land_cover in land:
        grey[mask(shape)] = (20 + 35 * land_cover + texture(1 + land_cover))[mask(shape)]
        cover[mask(shape), 0] = land_cover
    for shape in furrows:
        grey[mask(shape)] = (150 + 30 * np.sin(np.indices(WINDOW.shape)[1]))[mask(shape)]
    for shape in (*roofs, *missed, *unclear):
        grey[mask(shape)] = (200 + texture(9))[mask(shape)]
    for shape in unclear:
        cover[mask(shape), 1] = 110
    for shape in roofs:
        cover[mask(shape)] = LandCover.BUILDING, 250, 0, 250
    for shape in roofs:
        cover[mask(shape.boundary.buffer(0.3)), 2] = 250
    image = np.dstack([grey.clip(0, 255)] * 3 + [np.full(WINDOW.shape, 255)]).astype(np.uint8)

    def blocks(pixels):
        whole = Raster(pixels * mask(seen)[..., None], WINDOW)
        parts = {block: whole.cropped(grid.window_of(block)) for block in grid.blocks_in(WINDOW)}
        return {block: part for block, part in parts.items() if part.valid.any()}

    images, covers, surface = blocks(image), blocks(cover), {}
    if heights is not None:
        metres = np.zeros(WINDOW.shape, np.float32)
        for shape, height in heights:
            metres[mask(shape)] += height
        surface = blocks(np.dstack([metres, np.ones_like(metres)]))
    model = SimpleNamespace(verifier=None)
    pieces = [classify_block(images[b], covers[b], b, grid, model, THRESHOLDS) for b in covers]
    return MappedSurvey(
        id=f"week-{week}",
        name=f"week-{week}.tif",
        date=datetime.date(2026, 1, 5) + datetime.timedelta(weeks=week) if dated else None,
        grid=grid,
        coverage=seen,
        quality=Quality(resolution_m=0.1),
        alignment=alignment or Alignment(state="aligned" if week else "reference"),
        image=images,
        cover=covers,
        heights=surface,
        read_footprints=cache(lambda: join_blocks(pieces, grid, THRESHOLDS)),
    )


def layer(kind, shapes, elsewhere_forbidden=False, **columns):
    frame = GeoDataFrame(
        {"id": [f"{kind[0]}{i}" for i in range(len(shapes))], "name": None},
        geometry=list(shapes),
        crs=GRID.crs,
    ).assign(**columns)
    if "buildable" in columns:
        frame["buildable"] = pd.array(columns["buildable"], "boolean")
    return Layer(
        kind=LayerKind(kind),
        version="v1",
        name=f"{kind}.gpkg",
        frame=frame.to_crs(4326),
        elsewhere_forbidden=elsewhere_forbidden,
        description="",
    )


def audit(surveys, *layers):
    changes = [compare(s, surveys[:i], THRESHOLDS).changes for i, s in enumerate(surveys)]
    return audit_site("site", surveys, changes, {one.kind: one for one in layers}, THRESHOLDS)


def kinds(surveys, *layers):
    return sorted(audit(surveys, *layers).findings["kind"])


def iou(one, other):
    return one.intersection(other).area / one.union(other).area
