"""A finding's ground from the survey's COG, which is sharper than the grid that the model reads."""

import cv2
import numpy as np
import rasterio
from affine import Affine
from numpy.typing import NDArray
from rasterio.enums import Resampling
from rasterio.vrt import WarpedVRT

from landwatch_reports.map_view import MapView
from landwatch_reports.mosaic import flattened

LEAST_CORRELATION = 0.8
MARGIN_SHARE = 0.25


def sharpen(aligned: NDArray[np.uint8], view: MapView, cog: str) -> NDArray[np.uint8]:
    """The same ground as `aligned`, or that picture itself if the COG does not show it.

    A COG is only shifted, not warped, so it is matched to the aligned picture here. Otherwise an
    outline could lie a metre off its roof.
    """
    margin = round(MARGIN_SHARE * view.width)
    with (
        rasterio.open(cog) as source,
        WarpedVRT(
            source,
            crs=view.grid.crs,
            transform=view.transform @ Affine.translation(-margin, -margin),
            width=view.width + 2 * margin,
            height=view.height + 2 * margin,
            resampling=Resampling.cubic,
            add_alpha=source.count == 3,
        ) as warped,
    ):
        wider = flattened(np.ascontiguousarray(warped.read().transpose(1, 2, 0)))
    greys = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (wider, aligned))
    scores = cv2.matchTemplate(next(greys), next(greys), cv2.TM_CCOEFF_NORMED)
    _, correlation, _, (left, top) = cv2.minMaxLoc(scores)
    if correlation < LEAST_CORRELATION:
        return aligned
    return wider[top : top + view.height, left : left + view.width]
