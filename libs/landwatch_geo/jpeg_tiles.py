"""The JPEG tiles of a TIFF, decoded by OpenCV, whose libjpeg-turbo is three times GDAL's speed."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from rasterio import DatasetReader

from landwatch_geo.window import Window

START, END = b"\xff\xd8", b"\xff\xd9"


def has_jpeg_tiles(dataset: DatasetReader) -> bool:
    structure = dataset.tags(ns="IMAGE_STRUCTURE")
    form = structure.get("COMPRESSION"), structure.get("INTERLEAVE"), dataset.dtypes
    return dataset.driver == "GTiff" and form == ("YCbCr JPEG", "PIXEL", ("uint8",) * 3)


def tiles_in(dataset: DatasetReader, window: Window) -> dict[str, Window]:
    """The tiles or strips that a window touches, by the suffix of GDAL's tags for them."""
    rows, columns = dataset.block_shapes[0]
    return {
        f"{x}_{y}": Window(x * columns, y * rows, (x + 1) * columns, (y + 1) * rows)
        for y in range(window.top // rows, -(-window.bottom // rows))
        for x in range(window.left // columns, -(-window.right // columns))
    }


def read_jpeg_tiles(
    path: Path, dataset: DatasetReader, window: Window, out: NDArray[np.uint8]
) -> bool:
    """Fills `out` with RGBA. False if a tile is not as expected, which leaves it to GDAL."""
    tables = bytes.fromhex(dataset.get_tag_item("JPEGTABLES", "TIFF", 1) or "").removesuffix(END)
    with path.open("rb") as stream:
        for name, tile in tiles_in(dataset, window).items():
            offset, size = (
                int(dataset.get_tag_item(f"BLOCK_{tag}_{name}", "TIFF", 1) or 0)
                for tag in ("OFFSET", "SIZE")
            )
            if size > 4 * tile.shape[0] * tile.shape[1] + 10_000:
                return False
            stream.seek(offset)
            data = stream.read(size)
            if not (data.startswith(START) and data.endswith(END)):
                return False
            whole = np.frombuffer((tables or START) + data[len(START) :], np.uint8)
            pixels = cv2.imdecode(whole, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
            part = tile.overlap(window)
            if pixels is None or not part or pixels[part.within(tile)].shape[:2] != part.shape:
                return False
            cv2.cvtColor(pixels[part.within(tile)], cv2.COLOR_BGR2RGBA, out[part.within(window)])
    return True
