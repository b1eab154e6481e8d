"""The colours of classes and verdicts, the same in every file and page."""

import numpy as np
from numpy.typing import NDArray

from landwatch_contracts.enums import LandCover, Verdict

CLASS_COLOURS = {
    LandCover.BUILDING: "#c8553d",
    LandCover.STREET: "#5f6670",
    LandCover.TREE: "#23663f",
    LandCover.FIELD: "#a9cb6e",
    LandCover.BARELAND: "#e4d3a8",
    LandCover.WATER: "#3d8fd1",
}

VERDICT_COLOURS = {
    Verdict.ILLEGAL: "#e5202e",
    Verdict.INSPECT: "#ffb000",
    Verdict.INFO: "#2f8fff",
}


def colour_table() -> NDArray[np.uint8]:
    """Red, green, blue and alpha for each of a class raster's 256 values. No data is clear."""
    table = np.zeros((256, 4), np.uint8)
    for land_cover, colour in CLASS_COLOURS.items():
        table[land_cover] = (*bytes.fromhex(colour[1:]), 255)
    return table
