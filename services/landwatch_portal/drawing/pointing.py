"""What a click on the map has hit."""

import math
from collections.abc import Collection, Sequence

from pyproj import Transformer

from landwatch_contracts.views import Place
from landwatch_geo.patches import patch_names
from landwatch_platform.tables.preprocess import Mapping
from landwatch_platform.work import Work
from landwatch_portal.drawing.overlays import shapes_of, styles_of
from landwatch_portal.drawing.tile import TILE_PX, WORLD_M
from landwatch_portal.legend import Overlay
from landwatch_portal.map_state import MapState

REACH_PX = 10


def describe_place(
    work: Work,
    state: MapState,
    lon_lat: tuple[float, float],
    zoom: float,
    overlays: Sequence[Overlay],
    survey: str | None,
    hidden: Collection[str],
) -> Place:
    epsg = work.session.get_one(Mapping, state.step(survey).mapping).grid["epsg"]
    (east, north), (x, y) = (
        Transformer.from_crs(4326, crs, always_xy=True).transform(*lon_lat) for crs in (epsg, 3857)
    )
    found = {}
    for overlay in overlays:
        shapes = shapes_of(work, state, overlay, survey)
        rows = shapes.near(x, y, REACH_PX * WORLD_M / TILE_PX / 2**zoom)
        rows = rows[styles_of(work, state, overlay, shapes, hidden)[rows] >= 0]
        if len(rows):
            found[overlay.value] = shapes.describe(int(rows[0]))
    patch = patch_names([east], [north])[0] if math.isfinite(east + north) else None
    return Place(patch=patch, found=found)
