"""Parts a cover's building pixels into separate roofs."""

import cv2
import numpy as np
from numpy.typing import NDArray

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
    count, clusters, boxes, _ = cv2.connectedComponentsWithStats(
        roof.view(np.uint8), connectivity=4
    )
    cores = np.asarray(cv2.connectedComponents(inner.view(np.uint8), connectivity=4)[1], np.int32)
    inner_cores = np.asarray(cores[inner], np.intp)
    large = np.bincount(inner_cores, minlength=1) * pixel_m2 >= max(thresholds.least_core_m2, 1e-6)
    cluster_of_core = np.zeros(len(large), np.intp)
    cluster_of_core[inner_cores] = clusters[inner]
    labels = np.asarray(clusters, np.int32)
    for cluster in np.flatnonzero(np.bincount(cluster_of_core[large]) > 1):
        left, top, width, height, _ = boxes[cluster]
        box = np.s_[top : top + height, left : left + width]
        own = labels[box] == cluster
        seeds = own & large[cores[box]]
        _, nearest = cv2.distanceTransformWithLabels(
            (~seeds).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        # OpenCV numbers the seed pixels from 1, in reading order.
        labels[box][own] = count + cores[box][seeds][nearest[own] - 1]
    return labels
