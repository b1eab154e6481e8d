"""A finding's ground in the surveys that it was found between."""

from typing import NamedTuple

from geoalchemy2.shape import to_shape
from geopandas import GeoSeries
from shapely.geometry.base import BaseGeometry
from sqlmodel import col, select

from landwatch_geo.grid import Grid
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BlockCache, BucketBlocks
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Work
from landwatch_portal.lessons import Side
from landwatch_reports.evidence import evidence_pictures

_blocks = BlockCache(128 << 20)


class Sight(NamedTuple):
    image: BucketBlocks
    grid: Grid
    outline: BaseGeometry
    """The finding's, in the grid's CRS."""


def sight_of(work: Work, finding: Finding, side: Side) -> Sight | None:
    """A survey that has since been withdrawn or revised still shows what was found in it."""
    survey = finding.properties.get(f"{side}_survey")
    prepared = select(Preparation).where(Preparation.survey == survey)
    row = work.session.exec(prepared.order_by(col(Preparation.created_at).desc()).limit(1)).first()
    if row is None:
        return None
    grid = Grid(**row.grid)
    outline = GeoSeries([to_shape(finding.geometry)], crs=4326).to_crs(grid.crs).iloc[0]
    return Sight(
        BucketBlocks(work.store, keys.images(row.id), row.image_blocks, _blocks), grid, outline
    )


def evidence_picture(work: Work, finding: Finding, side: Side) -> bytes:
    if (sight := sight_of(work, finding, side)) is None:
        raise NotFoundError(f"Finding {finding.id} has no survey from {side}.")
    return evidence_pictures(sight.outline, None, sight.image, sight.grid)[1]
