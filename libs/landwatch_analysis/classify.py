"""The classify stage: outline one block's footprints."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.footprints import finish_footprints, footprint_frame
from landwatch_analysis.roofs import label_roofs
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.tracing import trace
from landwatch_contracts.cover import BUILDING
from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_models.model import Model


def classify_block(
    image: Raster, cover: Raster, block: Block, grid: Grid, model: Model, thresholds: Thresholds
) -> GeoDataFrame:
    """The block's footprints. Those that reach its side are `cut`, and left raw for joining."""
    labels = label_roofs(cover.pixels, grid.pixel_m2, thresholds)
    outlines, label = trace(labels, cover.window, grid)
    roof = labels > 0
    summed = np.bincount(labels[roof], cover.pixels[..., BUILDING][roof] / 255)
    confidence = summed[label] / np.bincount(labels[roof])[label]
    square = shapely.buffer(grid.outline(grid.window_of(block)), -grid.resolution_m / 2)
    cut = ~shapely.contains(square, outlines)
    whole, index = finish_footprints(outlines[~cut], thresholds)
    frame = footprint_frame(
        np.r_[whole, outlines[cut]], np.r_[confidence[~cut][index], confidence[cut]], grid
    )
    frame["cut"] = np.arange(len(frame)) >= len(whole)
    return frame
