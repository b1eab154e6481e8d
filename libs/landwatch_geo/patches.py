"""Names for places: 100 m patches, 25 to a 500 m sheet.

`E1234N5678-07` is the seventh patch, in reading order from the north-west, of the sheet whose
south-west corner lies at easting 1234 × 500 m and northing 5678 × 500 m.
"""

import numpy as np
import shapely
from numpy.typing import ArrayLike

PATCH_M = 100
PATCHES_ACROSS_SHEET = 5


def patch_names(xs: ArrayLike, ys: ArrayLike) -> list[str]:
    """The patch of each point, given in the grid's metres."""
    sheet_x, column = np.divmod(np.floor_divide(xs, PATCH_M).astype(int), PATCHES_ACROSS_SHEET)
    sheet_y, row = np.divmod(np.floor_divide(ys, PATCH_M).astype(int), PATCHES_ACROSS_SHEET)
    numbers = (PATCHES_ACROSS_SHEET - 1 - row) * PATCHES_ACROSS_SHEET + column + 1
    places = zip(sheet_x.tolist(), sheet_y.tolist(), numbers.tolist(), strict=True)
    return [f"E{x}N{y}-{number:02}" for x, y, number in places]


def patch_outline(name: str) -> shapely.Polygon:
    sheet, number = name.rsplit("-", 1)
    sheet_x, sheet_y = map(int, sheet[1:].split("N"))
    rows_down, column = divmod(int(number) - 1, PATCHES_ACROSS_SHEET)
    west = (sheet_x * PATCHES_ACROSS_SHEET + column) * PATCH_M
    north = ((sheet_y + 1) * PATCHES_ACROSS_SHEET - rows_down) * PATCH_M
    return shapely.box(west, north - PATCH_M, west + PATCH_M, north)
