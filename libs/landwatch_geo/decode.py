"""Any file's pixels in one form, however it stores its colours and marks where it has no data."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rasterio import DatasetReader
from rasterio.enums import MaskFlags

from landwatch_geo.jpeg_tiles import has_jpeg_tiles, read_jpeg_tiles
from landwatch_geo.raster_file import open_raster
from landwatch_geo.source import Source
from landwatch_geo.window import Window

Array = NDArray[Any]

HEIGHTS_M = (-1_000, 9_000)
"""Heights outside this range are markers for no data, declared or not."""
SPECK_M2 = 25.0
"""A patch of the no-data colour smaller than this, amid data, is a shadow or a glint."""


@dataclass
class Decoder:
    source: Source
    dataset: DatasetReader
    mask: DatasetReader | None

    def read(self, window: Window, white: float, out: Array) -> bool:
        """Fills `out` with RGBA bytes, or heights and 255, and zeros where there is no data.

        Gives False, and leaves `out` undefined, if the window has none at all.
        """
        masks = self._masks(window)
        if masks and not masks[0].any():
            return False
        values = self._values(window, out)
        masks += self._masks_in(values)
        if self.source.metres is not None:
            out[..., 0], out[..., 1] = values[..., 0] * np.float32(self.source.metres), 255
            masks.append((out[..., 0] > HEIGHTS_M[0]) & (out[..., 0] < HEIGHTS_M[1]))
        elif self.source.palette:
            out[:] = np.array(self.source.palette, np.uint8).take(
                values[..., 0], axis=0, mode="clip"
            )
            masks.append(out[..., 3] > 0)
        elif values is not out:
            usable = (
                values if values.dtype == np.uint16 else values.clip(0, white).astype(np.float32)
            )
            bytes_ = cv2.convertScaleAbs(usable, alpha=255 / white)
            cv2.mixChannels([bytes_], [out], [0, 0, 1, 1, 2, 2])
        if out.dtype == np.uint8:
            out.view("<u4")[...] |= 0xFF000000
        if not masks or (valid := reduce(np.logical_and, masks)).all():
            return True
        if self.source.overview is not None:  # Its pixels at the edge are mixed with the blank.
            valid = cv2.erode(valid.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
        np.copyto(out.view(f"u{out.strides[1]}")[..., 0], 0, where=~valid)
        return bool(valid.any())

    def sample(self, window: Window) -> Array:
        """The file's own values where it has data, a row for each pixel."""
        values = self._values(window, None)
        masks = [np.ones(window.shape, bool), *self._masks(window), *self._masks_in(values)]
        return np.asarray(values[reduce(np.logical_and, masks), : len(self.source.bands)])

    def _values(self, window: Window, out: Array | None) -> Array:
        source = self.source
        bands = [*source.bands, *([source.alpha] if source.alpha else [])]
        if out is None or source.dtype != "uint8" or len(source.bands) == 1:
            out = np.empty((*window.shape, len(bands)), source.dtype)
        elif self._jpeg_tiles and read_jpeg_tiles(source.path, self.dataset, window, out):
            return out
        self.dataset.read(bands, window=_span(window), out=out.transpose(2, 0, 1)[: len(bands)])
        return out

    def _masks(self, window: Window) -> list[Array]:
        if self.mask:
            return [self.mask.read(1, window=_span(window)) > 0]
        if self.dataset.mask_flag_enums[0] == [MaskFlags.per_dataset]:
            return [self.dataset.read_masks(1, window=_span(window)) > 0]
        return []

    def _masks_in(self, values: Array) -> list[Array]:
        source = self.source
        colours = [values[..., band] for band in range(len(source.bands))]
        masks = [values[..., len(colours)] > 0] if source.alpha else []
        if values.dtype.kind == "f":
            masks += map(np.isfinite, colours)
        if source.nodata is not None and not source.blurred_nodata:
            # One band alone may equal the marker on real ground, as red does in deep shade.
            marked = reduce(np.logical_and, (band == source.nodata for band in colours))
            if source.metres is None and source.nodata in (0, 255) and marked.any():
                marked = _without_specks(marked, SPECK_M2 / source.placement.resolution_m**2)
            masks.append(~marked)
        return masks

    @cached_property
    def _jpeg_tiles(self) -> bool:
        return self.source.bands == (1, 2, 3) and has_jpeg_tiles(self.dataset)


@contextmanager
def open_decoder(source: Source) -> Iterator[Decoder]:
    with ExitStack() as files:
        mask = files.enter_context(open_raster(source.mask)) if source.mask else None
        dataset = files.enter_context(open_raster(source.path, overview=source.overview))
        yield Decoder(source, dataset, mask)


def _span(window: Window) -> tuple[tuple[int, int], tuple[int, int]]:
    return (window.top, window.bottom), (window.left, window.right)


def _without_specks(marked: Array, speck_px: float) -> Array:
    """Patches at the window's edge stay, since they may go on beyond it."""
    _, found, stats, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    labels = np.asarray(found, np.int32)
    kept: Array = stats[:, cv2.CC_STAT_AREA] >= speck_px
    kept[labels[[0, -1]]] = kept[labels[:, [0, -1]]] = True
    kept[0] = False
    return marked if kept[1:].all() else np.asarray(kept[labels])
