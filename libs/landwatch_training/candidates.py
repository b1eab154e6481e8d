"""From a cover to the buildings that would be reported, as numbered pixels with no outlines."""

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_analysis.regions import regions_of
from landwatch_analysis.roofs import label_roofs
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.cover import BUILDING
from landwatch_models.engine import Pixels
from landwatch_models.verifier import Verify, candidate_crop, joint_confidence

Numbers = NDArray[np.int32]


def found_roofs(cover: Pixels, pixel_m2: float, thresholds: Thresholds) -> Numbers:
    roofs = label_roofs(cover, pixel_m2, thresholds)
    large = np.bincount(roofs.ravel()) * pixel_m2 >= thresholds.least_footprint_m2
    return np.asarray(roofs * large[roofs])


def verdicts_on(roofs: Numbers, rgb: Pixels, verify: Verify | None) -> Pixels | None:
    """The classifier's probability on each roof's pixels, with 255 for certainty."""
    if not verify or not roofs.any():
        return None
    regions, crops = regions_of(roofs), []
    for region in regions:
        (rows, columns), mask = region.box, region.mask.view(np.uint8)
        rings, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corner = np.array([columns.start, rows.start])
        crops.append(candidate_crop(rgb, max(rings, key=len)[:, 0] + corner + 0.5))
    verdicts = np.full(roofs.max() + 1, 128, np.uint8)
    verdicts[[region.number for region in regions]] = verify(np.stack(crops)) * 255 + 0.5
    return verdicts[roofs]


def believed(
    roofs: Numbers, cover: Pixels, verdicts: Pixels | None, thresholds: Thresholds
) -> Numbers:
    """The roofs that are certain enough."""
    inside = roofs > 0
    numbers = roofs[inside].astype(np.intp)
    full = 255 * np.bincount(numbers, minlength=1).clip(1)
    confidence = np.bincount(numbers, cover[..., BUILDING][inside], 1) / full
    if verdicts is not None:
        confidence = joint_confidence(confidence, np.bincount(numbers, verdicts[inside], 1) / full)
    return np.asarray(roofs * (confidence >= thresholds.least_confidence)[roofs])
