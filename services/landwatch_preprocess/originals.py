"""A survey's files. Once retention has removed them, its blocks stand in for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rasterio
import shapely
from sqlmodel import col, select

from landwatch_contracts.manifest import SourceFile
from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Grid
from landwatch_geo.options import ImageryOptions
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BucketBlocks
from landwatch_platform.sources import sources_folder
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Work


class Originals(NamedTuple):
    images: list[Path]
    dsms: list[Path]
    options: ImageryOptions


@contextmanager
def originals(work: Work, row: Survey) -> Iterator[Originals]:
    files = [SourceFile(**file) for file in row.files]
    prepared = select(Preparation).where(Preparation.survey == row.id)
    first = work.session.exec(prepared.order_by(col(Preparation.created_at))).first()
    if first and not all(work.store.etag(keys.source(row.site, file.sha256)) for file in files):
        with work.scratch() as folder:
            yield _from_blocks(work, first, folder)
        return
    with sources_folder(work, row.site, files) as folder:
        images, dsms = ([folder / name for name in names] for names in (row.images, row.dsms))
        yield Originals(images, dsms, ImageryOptions(**row.options))


def _from_blocks(work: Work, row: Preparation, folder: Path) -> Originals:
    image = BucketBlocks(work.store, keys.images(row.id), row.image_blocks)
    colour = {"count": 4, "dtype": "uint8", "photometric": "RGB", "alpha": "YES"}
    _write(image, row, folder / "orthophoto.tif", colour)
    if heights := BucketBlocks(work.store, keys.heights(row.id), row.height_blocks):
        _write(heights, row, folder / "dsm.tif", {"count": 1, "dtype": "float32", "nodata": np.nan})
    dsms = [folder / "dsm.tif"] if heights else []
    return Originals([folder / "orthophoto.tif"], dsms, ImageryOptions())


def _write(blocks: Blocks, row: Preparation, path: Path, bands: dict[str, Any]) -> None:
    grid = Grid(**row.grid)
    whole = grid.window_around(shapely.from_wkb(row.coverage_wkb))
    height, width = whole.shape
    place = {"width": width, "height": height, "crs": grid.crs, "transform": grid.transform(whole)}
    layout = {"tiled": True, "sparse_ok": True, "bigtiff": "YES"}
    with rasterio.open(path, "w", **place, **layout, **bands) as file:
        for block in blocks:
            own = grid.window_of(block).overlap(whole)
            if own and (part := blocks[block].cropped(own)):
                pixels = part.pixels.transpose(2, 0, 1)
                if bands["count"] == 1:
                    pixels = np.where(part.valid, pixels[:1], np.nan)
                rows, columns = part.window.within(whole)
                file.write(pixels, window=((rows.start, rows.stop), (columns.start, columns.stop)))
