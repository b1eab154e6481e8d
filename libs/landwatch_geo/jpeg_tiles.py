"""The JPEG tiles of a TIFF, decoded by libjpeg-turbo at three times the speed of rasterio's."""

from pathlib import Path

import numpy as np
import simplejpeg  # type: ignore[import-untyped]
from numpy.typing import NDArray
from rasterio import DatasetReader

from landwatch_geo.raster_file import damaged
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
    """Fills `out` with RGBA, or raises `InputError`. False if a tile is left out of the file."""
    tables = bytes.fromhex(dataset.get_tag_item("JPEGTABLES", "TIFF", 1) or "").removesuffix(END)
    buffer = np.empty((*dataset.block_shapes[0], 4), np.uint8)
    with path.open("rb") as stream:
        for name, tile in tiles_in(dataset, window).items():
            offset, size = (
                int(dataset.get_tag_item(f"BLOCK_{tag}_{name}", "TIFF", 1) or 0)
                for tag in ("OFFSET", "SIZE")
            )
            if not (offset and (part := tile.overlap(window))):
                return False
            try:
                stream.seek(offset)
                data = (tables or START) + stream.read(min(size, 2 * buffer.size + 10_000))[2:]
                pixels = simplejpeg.decode_jpeg(data, "RGBA", buffer=buffer, strict=True)
                out[part.within(window)] = pixels[part.within(tile)]
            except (ValueError, OSError) as error:
                raise damaged(path) from error
    return True
