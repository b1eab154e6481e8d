"""Whether a new model maps a site's buildings at least as well as the one in use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from geopandas import GeoSeries
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.classify import classify_block
from landwatch_analysis.register_labels import RegisterLabels, burn
from landwatch_analysis.segment import segment_block
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.site_layers import on_grid
from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError
from landwatch_geo.blocks import Blocks
from landwatch_geo.grid import Block, Grid
from landwatch_geo.layer import Layer
from landwatch_models.model import Model
from landwatch_models.tally import Tally

MOST_BLOCKS = 8
LEAST_ENTRIES = 5


@dataclass(frozen=True)
class Trial:
    """The IoU of each model's footprints with the register, on the validation area."""

    candidate_iou: float
    current_iou: float
    area_m2: float

    @property
    def passed(self) -> bool:
        return self.candidate_iou >= self.current_iou


def try_candidate(
    candidate: Model,
    current: Model,
    image: Blocks,
    coverage: BaseGeometry,
    grid: Grid,
    register: Layer,
) -> Trial:
    """Scores both on a survey, in the few blocks with most entries. It takes some seconds.

    The validation area is the ground that neither model learnt from, or if too little of that is
    left, the ground that the candidate did not.
    """
    if candidate.card.resolution_m != grid.resolution_m:
        raise InputError(
            f"{candidate.card.name} works at {candidate.card.resolution_m} m a pixel and the site "
            f"at {grid.resolution_m} m. Give a model of the site's resolution."
        )
    entries = on_grid(register, coverage, grid).geometry.to_numpy()
    centres = shapely.centroid(entries[shapely.area(entries) > 0])
    unseen = coverage.difference(_learnt(candidate, grid))
    for area in unseen.difference(_learnt(current, grid)), unseen:
        if len(inside := centres[shapely.contains(area, centres)]) >= LEAST_ENTRIES:
            break
    else:
        raise InputError(
            f"{register.name} has fewer than {LEAST_ENTRIES} outlines on surveyed ground that "
            f"{candidate.card.name} did not learn from, so the model cannot be scored. Add a "
            "survey or a register that covers more."
        )
    counts = {b: shapely.contains(grid.outline(grid.window_of(b)), inside).sum() for b in image}
    blocks = sorted(filter(counts.get, counts), key=lambda block: -counts[block])[:MOST_BLOCKS]
    footprints = [_footprints(model, image, blocks, grid) for model in (candidate, current)]
    truth = RegisterLabels.fitted(register, np.concatenate(footprints), coverage, grid)
    truth = replace(truth, known=truth.known.intersection(area))
    tallies = Tally(), Tally()
    for window in map(grid.window_of, blocks):
        label = truth.label(window)
        for tally, roofs in zip(tallies, footprints, strict=True):
            found = burn(roofs, np.ones(len(roofs), np.int32), window, grid)
            tally.add(label, np.where(found, LandCover.BUILDING, LandCover.FIELD).astype(np.uint8))
    candidate_iou, current_iou = (round(t.matches(LandCover.BUILDING).iou, 4) for t in tallies)
    return Trial(candidate_iou, current_iou, round(tallies[0].confusion.sum() * grid.pixel_m2))


def _learnt(model: Model, grid: Grid) -> BaseGeometry:
    try:
        parts = shapely.get_parts(shapely.from_wkt(model.card.ground_learnt))
    except shapely.errors.ShapelyError as error:
        raise InputError(
            f"The card of {model.card.name} has a bad ground_learnt. Give WKT."
        ) from error
    parts = GeoSeries(parts, crs=4326).to_crs(grid.crs).to_numpy()
    return shapely.union_all(parts[shapely.is_valid(parts)])  # Far away, they do not project.


def _footprints(model: Model, image: Blocks, blocks: Sequence[Block], grid: Grid) -> Shapes:
    thresholds, found = read_thresholds(model.card.thresholds), []
    for block in blocks:
        raster = image[block]
        cover = segment_block(raster, block, grid, model)
        found.append(
            classify_block(raster, cover, block, grid, model, thresholds).geometry.to_numpy()
        )
    return np.concatenate(found)
