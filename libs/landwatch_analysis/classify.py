"""The classify stage: outline one block's footprints, and verify each."""

import cv2
import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.footprints import finish_footprints, footprint_frame
from landwatch_analysis.regions import regions_of
from landwatch_analysis.roofs import label_roofs
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.thresholds import Thresholds
from landwatch_analysis.tracing import in_pixels, trace
from landwatch_contracts.cover import BUILDING
from landwatch_geo.grid import Block, Grid
from landwatch_geo.raster import Raster
from landwatch_models.model import Model
from landwatch_models.verifier import Verify, candidate_crop, joint_confidence


def classify_block(
    image: Raster, cover: Raster, block: Block, grid: Grid, model: Model, thresholds: Thresholds
) -> GeoDataFrame:
    """The block's candidates. Those that reach its side are `cut`, and left raw for joining."""
    roofs = regions_of(label_roofs(cover.pixels, grid.pixel_m2, thresholds))
    traced, roof = trace(roofs, cover.window, grid)
    means = [cv2.mean(cover.pixels[box], mask.view(np.uint8))[BUILDING] for _, box, mask in roofs]
    confidence = np.array(means)[roof] / 255
    square = shapely.buffer(grid.outline(grid.window_of(block)), -grid.resolution_m / 2)
    cut = ~shapely.contains(square, traced)
    whole, kept = finish_footprints(traced[~cut], thresholds)
    outlines = np.r_[whole, traced[cut]]
    confidence = np.r_[confidence[~cut][kept], confidence[cut]]
    if model.verifier and len(outlines):
        confidence = _verified(confidence, outlines, image, grid, model.verifier)
    frame = footprint_frame(outlines, confidence, grid)
    frame["cut"] = np.arange(len(frame)) >= len(whole)
    return frame


def _verified(
    confidence: NDArray[np.float64], outlines: Shapes, image: Raster, grid: Grid, verify: Verify
) -> NDArray[np.float64]:
    rings = in_pixels(shapely.get_exterior_ring(outlines), image.window, grid)
    verdicts = verify(np.stack([candidate_crop(image.pixels, ring) for ring in rings]))
    return joint_confidence(confidence, verdicts)
