"""Reading a file's own overview in its place, where that gives the same picture.

Those in a `.ovr` file are never used: they outlive an orthophoto that is exported again.
"""

from dataclasses import replace

import cv2
import numpy as np
from affine import Affine

from landwatch_geo.decode import Decoder, open_decoder
from landwatch_geo.raster_file import open_raster
from landwatch_geo.reduced import LEAST_RATIO
from landwatch_geo.source import Source
from landwatch_geo.window import Window

LEAST_PIXELS = 1_000_000
"""A smaller file is decoded sooner than its overview is checked."""
SAMPLE_PX = 64
SAMPLE_PLACES = [(x, y) for y in (0.9, 0.5, 0.1) for x in (0.9, 0.5, 0.1)]
SAMPLES = 3
ERROR_LEVELS, ERROR_SHARE = 0.7, 0.125
"""The share is of the difference between neighbours. Nearest-neighbour overviews err by more."""


def coarsest_faithful(source: Source, resolution_m: float) -> Source:
    """The source as it is, or one that reads an overview."""
    placement = source.placement
    most = resolution_m / max(placement.pixel_m) / LEAST_RATIO
    plain = source.dtype == "uint8" and len(source.bands) == 3
    if (
        most < 2
        or placement.width * placement.height < LEAST_PIXELS
        or not plain
        or source.mask
        or placement.gcps
    ):
        return source
    with open_raster(source.path) as dataset:
        driver, factors = dataset.driver, dataset.overviews(1)
        masking = dataset.mask_flag_enums[0]
    levels = [level for level, factor in enumerate(factors) if factor <= most]
    if not levels or driver not in ("GTiff", "JP2OpenJPEG"):
        return source
    level = max(levels, key=factors.__getitem__)
    with open_raster(source.path, overview=level) as dataset:
        height, width = dataset.shape
        if dataset.mask_flag_enums[0] != masking:
            return source
    if driver == "GTiff":
        to_full = Affine.scale(placement.width / width, placement.height / height)
    else:  # A wavelet's coarse pixels are centred on the first of the fine ones that they replace.
        to_full = Affine.translation(*[(1 - factors[level]) / 2] * 2) @ Affine.scale(factors[level])
    coarse = replace(placement, width=width, height=height, transform=placement.transform @ to_full)
    overview = replace(source, placement=coarse, overview=level)
    return overview if _agree(source, overview, to_full) else source


def _agree(source: Source, overview: Source, to_full: Affine) -> bool:
    free = np.subtract(overview.window[2:], SAMPLE_PX)
    errors = []
    with open_decoder(source) as fine, open_decoder(overview) as coarse:
        for place in SAMPLE_PLACES:
            left, top = (free * place).astype(int).tolist()
            window = Window(left, top, left + SAMPLE_PX, top + SAMPLE_PX)
            corners = (*(to_full @ window[:2]), *(to_full @ window[2:]))
            found = _grey(coarse, window)
            true = None if found is None else _grey(fine, Window(*map(round, corners)))
            if found is not None and true is not None:
                detail = np.abs(np.diff(true, axis=0)).mean() + np.abs(np.diff(true)).mean()
                errors.append((np.abs(found - true).mean(), detail / 2))
            if len(errors) == SAMPLES:
                break
    return bool(errors) and all(
        error < ERROR_LEVELS + ERROR_SHARE * detail for error, detail in errors
    )


def _grey(decoder: Decoder, window: Window) -> np.ndarray | None:
    """A sample at half the overview's resolution, if it is all data."""
    pixels = np.empty((*window.shape, 4), np.uint8)
    inside = window.overlap(decoder.source.window) == window
    if not (inside and decoder.read(window, 255, pixels) and pixels[..., 3].all()):
        return None
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGBA2GRAY).astype(np.float32)
    return cv2.resize(grey, (SAMPLE_PX // 2,) * 2, interpolation=cv2.INTER_AREA)
