"""Parts a cover's building pixels into separate roofs."""

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_analysis.regions import regions_of
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.cover import BUILDING, EDGE


def label_roofs(
    cover: NDArray[np.uint8], pixel_m2: float, thresholds: Thresholds
) -> NDArray[np.int32]:
    """A number for each roof, and 0 elsewhere. The numbers need not be consecutive.

    Taking away the model's edges leaves a core for each roof. Where a cluster of building pixels
    has several cores, each pixel goes to the nearest.
    """
    roof = cover[..., BUILDING] > int(255 * thresholds.building_probability)
    inner = roof & (cover[..., EDGE] <= int(255 * thresholds.edge_probability))
    labels, cores = (
        np.asarray(cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1], np.int32)
        for mask in (roof, inner)
    )
    clusters = regions_of(labels)
    for _, box, own in clusters:
        own_cores = cores[box] * own
        large = np.bincount(own_cores.ravel()) * pixel_m2 >= max(thresholds.least_core_m2, 1e-6)
        large[0] = False
        if np.count_nonzero(large) > 1:
            seeds = large.take(own_cores)
            _, nearest = cv2.distanceTransformWithLabels(
                (~seeds).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
            )
            # OpenCV numbers the seed pixels from 1, in reading order.
            core = own_cores[seeds].take(np.asarray(nearest, np.intp) - 1)
            np.copyto(labels[box], len(clusters) + core, where=own)
    return labels
