"""Loads what the stages take: mapped surveys, layers and thresholds."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

import shapely
from geopandas import GeoDataFrame
from sqlmodel import Session, func, select

from landwatch_analysis.survey import MappedSurvey
from landwatch_analysis.thresholds import Thresholds, read_thresholds
from landwatch_contracts.enums import LayerKind
from landwatch_geo.alignment import Alignment
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.quality import Quality
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BlockCache, BucketBlocks
from landwatch_platform.frames import get_frame
from landwatch_platform.tables.portal import LayerVersion, StoredModel
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.timeline import Step
from landwatch_platform.work import Work

KEPT_FOOTPRINTS = 5
"""Those of a survey and of the few before it, which one comparison reads again and again."""


def load_surveys(work: Work, steps: Sequence[Step]) -> list[MappedSurvey]:
    """Their rasters and footprints are fetched when they are read, into bounded caches."""
    cache = BlockCache()
    frames = lru_cache(KEPT_FOOTPRINTS)(partial(get_frame, work.store))
    return [_load_survey(work, step, cache, frames) for step in steps]


def _load_survey(
    work: Work, step: Step, cache: BlockCache, frames: Callable[[str], GeoDataFrame]
) -> MappedSurvey:
    row, store = work.session.get_one(Preparation, step.preparation), work.store
    return MappedSurvey(
        id=step.survey,
        name=step.name,
        date=step.date,
        grid=Grid(**row.grid),
        coverage=shapely.from_wkb(row.coverage_wkb),
        quality=Quality.model_validate(row.quality),
        alignment=Alignment.model_validate(row.alignment),
        image=BucketBlocks(store, keys.images(row.id), row.image_blocks, cache),
        cover=BucketBlocks(store, keys.covers(step.mapping), row.image_blocks, cache),
        heights=BucketBlocks(store, keys.heights(row.id), row.height_blocks, cache),
        read_footprints=partial(frames, keys.footprints(step.mapping)),
    )


def load_thresholds(work: Work, model: str) -> Thresholds:
    return read_thresholds(work.session.get_one(StoredModel, model).thresholds)


def latest_layers(session: Session, site: str) -> dict[str, int]:
    """The number of each kind's latest version."""
    latest = select(LayerVersion.kind, func.max(LayerVersion.number))
    return dict(session.exec(latest.where(LayerVersion.site == site).group_by("kind")).all())


def load_layers(work: Work, site: str, numbers: Mapping[str, int]) -> dict[LayerKind, Layer]:
    rows = (work.session.get_one(LayerVersion, (site, *key)) for key in numbers.items())
    return {LayerKind(row.kind): Layer.from_bytes(work.store.get(row.key)) for row in rows}
