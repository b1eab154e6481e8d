"""The change-detect stage: what differs between a survey and the earlier ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.block_pair import pair_block
from landwatch_analysis.building_change import find_construction, find_demolitions
from landwatch_analysis.changes import change_frame
from landwatch_analysis.height_change import find_raised
from landwatch_analysis.land_change import changed_land, judge_land
from landwatch_analysis.results import GroundSummary
from landwatch_analysis.shapes import Shapes
from landwatch_analysis.ssim import local_ssim
from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.tally import Tally
from landwatch_analysis.thresholds import Thresholds
from landwatch_contracts.enums import Kind
from landwatch_geo.cores import map_on_cores
from landwatch_geo.grid import Block


@dataclass(frozen=True)
class Comparison:
    summary: GroundSummary
    changes: GeoDataFrame
    """With the fields of `Change` as columns."""


def compare(
    survey: MappedSurvey, earlier: Sequence[MappedSurvey], thresholds: Thresholds
) -> Comparison:
    """Compares each place with the earlier surveys that saw it, which come oldest first.

    A change can show again in the next few comparisons; `history` makes one finding of them.
    """
    grid, earlier = survey.grid, _trusted(earlier)

    def compare_block(block: Block) -> tuple[Tally, dict[Kind, Shapes]]:
        tally = Tally.of_cover(survey.cover[block])
        if (pair := pair_block(block, survey, earlier)) is None:
            return tally, {}
        ssim = local_ssim(pair.before.image, pair.after.image, pair.both)
        tally.add_pair(pair, ssim, grid)
        return tally, changed_land(pair, ssim, grid, thresholds)

    total = Tally()
    land: dict[Kind, list[Shapes]] = defaultdict(list)
    blocks = sorted(survey.cover, key=lambda block: (block.row, block.column))
    for tally, candidates in map_on_cores(compare_block, blocks):
        total.add(tally)
        for kind, pieces in candidates.items():
            land[kind].append(pieces)

    changes = [
        *find_construction(survey, earlier, thresholds),
        *find_demolitions(survey, earlier, thresholds),
        *find_raised(survey, earlier, thresholds),
    ]
    for kind, parts in land.items():
        changes += judge_land(kind, np.concatenate(parts), survey, earlier, thresholds)
    return Comparison(total.summary(grid), change_frame(changes, grid))


def _trusted(earlier: Sequence[MappedSurvey]) -> list[MappedSurvey]:
    """An unaligned survey serves only if most of its ground has no aligned one."""
    failed = [survey for survey in earlier if survey.alignment.state == "failed"]
    aligned = [survey.coverage for survey in earlier if survey.alignment.state != "failed"]
    seen = shapely.union_all(aligned if failed else [])
    spare = {s.id for s in failed if s.coverage.intersection(seen).area > s.coverage.area / 2}
    return [survey for survey in earlier if survey.id not in spare]
