"""Clipping a site's results to its boundary layer. The audit has clipped the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import shapely
from geopandas import GeoDataFrame
from rasterio.features import geometry_mask
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.block_pair import pair_block
from landwatch_analysis.boundary import clip_to_boundary
from landwatch_analysis.results import GroundSummary, SiteResults
from landwatch_analysis.site_layers import on_grid
from landwatch_analysis.ssim import local_ssim
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.tally import Tally
from landwatch_contracts.enums import LayerKind
from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Block
from landwatch_geo.raster import Raster


def clip_results(results: SiteResults) -> SiteResults:
    """With no land cover or footprints outside the boundary, and the figures counted again.

    A boundary that misses every survey is left out, as it is in the audit.
    """
    layer = results.layers.get(LayerKind.BOUNDARY)
    if layer is None or isinstance(results.surveys[-1].cover, _ClippedCover):
        return results
    ground = shapely.union_all([survey.coverage for survey in results.surveys])
    boundary = on_grid(layer, ground, results.surveys[-1].grid)
    if not (inside := boundary.union_all()).intersects(ground):
        return results
    surveys: list[MappedSurvey] = []
    summaries = {}
    for survey in results.surveys:
        clipped = replace(
            survey,
            coverage=survey.coverage.intersection(inside),
            cover=_ClippedCover(survey, inside),
            read_footprints=cache(partial(_clipped_footprints, survey, boundary)),
        )
        summaries[survey.id] = _count(clipped, surveys)
        surveys.append(clipped)
    return replace(results, surveys=surveys, summaries=summaries)


def _clipped_footprints(survey: MappedSurvey, boundary: GeoDataFrame) -> GeoDataFrame:
    footprints = clip_to_boundary(survey.footprints, boundary)
    return footprints.assign(area_m2=footprints.area.round(1))


class _ClippedCover(Blocks):
    def __init__(self, survey: MappedSurvey, inside: BaseGeometry) -> None:
        self._cover, self._grid = survey.cover, survey.grid
        squares = {block: self._grid.outline(self._grid.window_of(block)) for block in self._cover}
        parts = {block: square.intersection(inside) for block, square in squares.items()}
        self._parts = {block: part for block, part in parts.items() if part.area}
        self._whole = {block for block in self._parts if inside.contains(squares[block])}

    def __getitem__(self, block: Block) -> Raster:
        part, raster = self._parts[block], self._cover[block]
        if block in self._whole:
            return raster
        raster = raster.cropped(self._grid.window_around(part)) or raster
        transform = self._grid.transform(raster.window)
        seen = geometry_mask([part], raster.window.shape, transform, invert=True)
        # A pixel's four bands as one number, which is several times faster.
        pixels = np.ascontiguousarray(raster.pixels).view(np.uint32) * seen[..., None]
        return Raster(pixels.view(np.uint8), raster.window)

    def __iter__(self) -> Iterator[Block]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def _count(survey: MappedSurvey, earlier: Sequence[MappedSurvey]) -> GroundSummary:
    total = Tally()
    for block, cover in survey.cover.items():
        total.add(Tally.of_cover(cover))
        if pair := pair_block(block, survey, earlier):
            ssim = local_ssim(pair.before.image, pair.after.image, pair.both)
            total.add_pair(pair, ssim, survey.grid)
    return total.summary(survey.grid)
