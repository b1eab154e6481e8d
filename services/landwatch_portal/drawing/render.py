"""From a tile's address to its bytes."""

import threading
from collections.abc import Collection

from landwatch_contracts.cores import thread_count
from landwatch_platform.tables.preprocess import Cog, Preparation
from landwatch_platform.work import Work
from landwatch_portal.drawing import rasters
from landwatch_portal.drawing.overlays import shapes_of, styles_of
from landwatch_portal.drawing.paint import paint
from landwatch_portal.drawing.tile import Tile, encode
from landwatch_portal.legend import STYLES, Overlay
from landwatch_portal.map_state import MapState

__all__ = ["Tile", "render"]

_painters = threading.Semaphore(thread_count())
"""More at once would finish no sooner, and would slow every other request."""


def render(
    work: Work, state: MapState, name: str, tile: Tile, survey: str | None, hidden: Collection[str]
) -> tuple[bytes, str]:
    """The picture and its media type."""
    if name in list(Overlay):
        overlay = Overlay(name)
        shapes = shapes_of(work, state, overlay, survey)
        chosen, styles = styles_of(work, state, overlay, shapes, hidden), STYLES[overlay].values()
        with _painters:
            return encode(paint(tile, shapes, [*styles], chosen, pins=overlay is Overlay.FINDINGS))
    step = state.step(survey)
    if name == "imagery" and work.session.get(Cog, step.preparation) is not None:
        return encode(rasters.cog_tile(work, step.preparation, tile), photograph=True)
    preparation = work.session.get_one(Preparation, step.preparation)
    if name == "imagery":
        return encode(rasters.block_tile(work, preparation, tile), photograph=True)
    return encode(rasters.cover_tile(work, preparation, step.mapping, tile))
