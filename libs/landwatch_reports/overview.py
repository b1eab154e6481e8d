"""What the report's maps show: imagery, land cover, layers, findings and patches."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import cv2
import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.site_layers import on_grid
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.zoning import forbidden_ground
from landwatch_contracts.enums import NO_DATA, LayerKind
from landwatch_geo.layer import Layer
from landwatch_geo.patches import PATCH_M, patch_outline
from landwatch_geo.raster import Raster
from landwatch_reports.land_cover import classes_of
from landwatch_reports.map_view import MapView, data_url, trace
from landwatch_reports.mosaic import UNSEEN_RGB, flattened, jpeg, mosaic
from landwatch_reports.palette import colour_table


class Mark(NamedTuple):
    """A finding on the map."""

    number: int
    verdict: str
    kind: str
    path: str
    left: float
    top: float
    """Where its pin points, in per cent of the map's sides."""


class Square(NamedTuple):
    """A patch on the map, in its pixels."""

    name: str
    ssim: float
    x: float
    y: float
    side: float


def imagery(view: MapView, survey: MappedSurvey) -> str:
    rgba = mosaic(survey.image, view.grid, view.window, (view.height, view.width))
    return data_url(jpeg(flattened(rgba), 78))


def land_cover(view: MapView, survey: MappedSurvey) -> str:
    shape = view.height, view.width
    cover = mosaic(survey.cover, view.grid, view.window, shape, smooth=False)
    classes = classes_of(Raster(cover, view.window))
    table = colour_table()[:, None, 2::-1].copy()
    table[NO_DATA] = UNSEEN_RGB[::-1]
    return data_url(cv2.imencode(".png", cv2.applyColorMap(classes, table))[1].tobytes(), "png")


def layer_paths(view: MapView, layers: Mapping[LayerKind, Layer]) -> dict[str, str]:
    """SVG path data for the ground that is `forbidden`, `buildable`, `buffer` or `outside`."""
    masks = {}
    if layer := layers.get(LayerKind.ZONES):
        zones = on_grid(layer, view.ground, view.grid)
        forbidden = forbidden_ground(zones, layer.elsewhere_forbidden, view.ground)
        masks["forbidden"] = view.mask([forbidden])
        masks["buildable"] = view.mask(zones.geometry[zones["buildable"].fillna(False)])
    if layer := layers.get(LayerKind.ASSETS):
        assets = on_grid(layer, view.ground, view.grid)
        masks["buffer"] = view.mask(assets.buffer(assets["buffer_m"].to_numpy(), 8))
    if layer := layers.get(LayerKind.BOUNDARY):
        masks["outside"] = ~view.mask(on_grid(layer, view.ground, view.grid).geometry)
    return {name: path for name, mask in masks.items() if (path := trace(mask))}


def marks(view: MapView, findings: GeoDataFrame) -> list[Mark]:
    shapes = findings.geometry.to_numpy()
    bounds: Any = shapely.bounds(view.to_pixels(shapes))
    lefts = (50 * (bounds[:, 0] + bounds[:, 2]) / view.width).round(2).tolist()
    tops = (100 * bounds[:, 1] / view.height).round(2).tolist()
    columns = zip(
        findings["verdict"], findings["kind"], view.paths(shapes), lefts, tops, strict=True
    )
    return [Mark(number, *row) for number, row in enumerate(columns, 1)]


def squares(view: MapView, patch_ssim: Mapping[str, float], most: int) -> list[Square]:
    """The patches that changed most, in that order."""
    names = sorted(patch_ssim, key=patch_ssim.__getitem__)[:most]
    outlines = np.array([patch_outline(name) for name in names], object)
    corners = shapely.bounds(view.to_pixels(outlines))[:, :2].round(1).tolist()
    side = round(PATCH_M / view.pixel_m, 1)
    return [
        Square(name, patch_ssim[name], x, y, side)
        for name, (x, y) in zip(names, corners, strict=True)
    ]
