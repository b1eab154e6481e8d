"""The maps in a PDF: imagery, with outlines drawn over it as vectors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Proj
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import LayerKind
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_reports.evidence import evidence_window
from landwatch_reports.map_view import MapView
from landwatch_reports.mosaic import flattened, jpeg, mosaic
from landwatch_reports.overview import layer_paths

GROUND = {
    "forbidden": ("Forbidden ground", "#ff8f85", 0.14),
    "buildable": ("Buildable ground", "#5cf0a8", 0.08),
    "buffer": ("Asset’s buffer", "#d9a6ff", 0.2),
    "outside": ("Outside the boundary", "#ffffff", 0.65),
}
"""Each kind of ground's words, colour and opacity."""
OUTLINE_COLOUR = "#ffe828"


@dataclass
class Figures:
    """Collects the files that a template's figures name."""

    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, view: MapView, rgb: NDArray[np.uint8], svg: str, caption: str) -> dict[str, Any]:
        name = f"figure-{len(self.files)}"
        self.files[f"{name}.jpg"] = jpeg(rgb, 85)
        self.files[f"{name}.svg"] = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {view.width} {view.height}" '
            f'fill-rule="evenodd" stroke-linejoin="round">{svg}</svg>'
        ).encode()
        length_m, share = view.scale_bar
        return {
            "name": name,
            "caption": caption,
            "scale_m": length_m,
            "scale_percent": share,
            "north_deg": _true_north_deg(view),
        }


def close_view(geometry: BaseGeometry, grid: Grid, side_px: int, times: float = 1) -> MapView:
    return MapView(grid, evidence_window(geometry, grid, times), side_px, side_px)


def imagery(view: MapView, survey: MappedSurvey) -> NDArray[np.uint8]:
    return flattened(mosaic(survey.image, view.grid, view.window, (view.height, view.width)))


def outline(view: MapView, geometry: BaseGeometry, colour: str = OUTLINE_COLOUR) -> str:
    """Over a darker casing, so that it shows on any ground."""
    shown = geometry if geometry.area else shapely.buffer(geometry, 1.5)
    path = view.paths([shown])[0]
    return (
        f'<path d="{path}" fill="none" stroke="#000" opacity=".4" stroke-width="5.5"/>'
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="3"/>'
    )


def area(path: str, colour: str, opacity: float, width_px: float = 2) -> str:
    return (
        f'<path d="{path}" fill="{colour}" fill-opacity="{opacity}" stroke="{colour}" '
        f'stroke-width="{width_px}"/>'
    )


def ground(view: MapView, layers: Mapping[LayerKind, Layer]) -> tuple[str, list[tuple[str, str]]]:
    """Zones, buffers and the boundary as SVG, and their legend of words and colours."""
    paths = layer_paths(view, layers)
    svg = "".join(area(path, *GROUND[name][1:]) for name, path in paths.items())
    return svg, [GROUND[name][:2] for name in paths]


def _true_north_deg(view: MapView) -> float:
    """Clockwise from the top of the map. At a UTM zone's side, they are degrees apart."""
    projection, centre = Proj(view.grid.crs), view.ground.centroid
    factors = projection.get_factors(*projection(centre.x, centre.y, inverse=True))
    return -round(float(factors.meridian_convergence), 2)
