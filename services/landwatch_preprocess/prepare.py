"""Standardises, aligns and cuts a survey, once for each grid, and sends it to the site's model."""

import time

import shapely
from sqlmodel import col, select

from landwatch_contracts.messages import BlockReady, SiteChanged, SurveyIngested
from landwatch_geo.imagery import open_orthophoto
from landwatch_geo.preprocess import Reference, preprocess
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BlockCache, BucketBlocks
from landwatch_platform.errors import NotYetError
from landwatch_platform.fairness import lane_for
from landwatch_platform.site_plan import PlannedSurvey, SitePlan, read_plan
from landwatch_platform.tables.preprocess import Mapping, Preparation
from landwatch_platform.work import Work
from landwatch_preprocess.originals import originals

TURN_S = 0.5
"""How often a survey asks whether those that came in before it have been aligned."""


def queue_unmapped(message: SiteChanged, work: Work) -> None:
    work.claim("preprocess", message.site)
    plan = read_plan(work.session, message.site)
    for survey in plan.active:
        if work.session.get(Mapping, plan.mapping_id(survey)) is None:
            work.publish(SurveyIngested(site=plan.site, survey=survey.id))


def prepare_survey(message: SurveyIngested, work: Work) -> None:
    work.claim("preprocess", message.site)
    plan, survey = _await_turn(work, message)
    if survey is None or work.session.get(Mapping, mapping := plan.mapping_id(survey)) is not None:
        return
    prepared = work.session.get(Preparation, plan.preparation_id(survey))
    with lane_for(work, plan.site, survey.id):
        prepared = prepared or _prepare(work, plan, survey)
    blocks, model, window = prepared.image_blocks, plan.model_id, work.settings.blocks_in_flight
    work.insert_once(
        Mapping(
            id=mapping,
            preparation=prepared.id,
            model=model,
            grid=prepared.grid,
            blocks=len(blocks),
            blocks_in_flight=window,
        )
    )
    ids = {"site": plan.site, "survey": survey.id, "model": model, "mapping": mapping}
    for block in blocks[:window]:
        work.publish(BlockReady(**ids, block=block))


def _await_turn(work: Work, message: SurveyIngested) -> tuple[SitePlan, PlannedSurvey | None]:
    """The first survey of a piece of ground is its reference, however many workers there are."""
    plan = read_plan(work.session, message.site)
    done = set(work.session.exec(select(Preparation.id).where(Preparation.site == plan.site)))
    order = [survey.id for survey in plan.active]
    if message.survey not in order:
        return plan, None
    *earlier, survey = plan.active[: order.index(message.survey) + 1]
    if any(plan.preparation_id(other) not in done for other in earlier):
        raise NotYetError(TURN_S)
    return plan, survey


def _prepare(work: Work, plan: SitePlan, survey: PlannedSurvey) -> Preparation:
    started, row, own = time.perf_counter(), survey.row, plan.preparation_id(survey)
    references = _references(work, plan)
    image = BucketBlocks(work.store, keys.images(own))
    heights = BucketBlocks(work.store, keys.heights(own))
    with originals(work, row) as (images, dsms, options):
        orthophoto, known = open_orthophoto(images, options), list(references.values())
        prepared = preprocess(orthophoto, dsms, options, plan.grid, known, image, heights)
    preparation = Preparation(
        id=own,
        site=plan.site,
        survey=survey.id,
        grid=vars(plan.grid),
        coverage_wkb=shapely.to_wkb(prepared.coverage),
        quality=prepared.quality.model_dump(mode="json"),
        alignment=prepared.alignment.model_dump(mode="json"),
        aligned_to=[i for i, r in references.items() if r.coverage.intersects(prepared.coverage)],
        image_blocks=list(map(str, image)),
        height_blocks=list(map(str, heights)),
        seconds=time.perf_counter() - started,
    )
    work.insert_once(preparation)
    return preparation


def _references(work: Work, plan: SitePlan) -> dict[str, Reference]:
    ids = [plan.preparation_id(s) for s in plan.surveys if not (s.withdrawn or s.replaced)]
    rows = select(Preparation).where(col(Preparation.id).in_(ids))
    cache = BlockCache()
    return {
        row.survey: Reference(
            shapely.from_wkb(row.coverage_wkb),
            BucketBlocks(work.store, keys.images(row.id), row.image_blocks, cache),
        )
        for row in work.session.exec(rows.order_by(col(Preparation.created_at)))
        if row.alignment["state"] != "failed"
    }
