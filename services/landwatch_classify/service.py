"""Outlines and verifies each block's footprints, and says when a survey has them all."""

import time

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select

from landwatch_analysis.classify import classify_block
from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.messages import BlockReady, BlockSegmented, SurveyMapped
from landwatch_contracts.routes import Service
from landwatch_geo.grid import Block, Grid
from landwatch_platform import keys
from landwatch_platform.bucket_blocks import BucketBlocks
from landwatch_platform.frames import put_frame
from landwatch_platform.handling import Handler
from landwatch_platform.model_store import LoadedModels
from landwatch_platform.tables.classify import ClassifiedBlock, Tally
from landwatch_platform.tables.preprocess import Mapping, Preparation
from landwatch_platform.work import Backends, Work
from landwatch_platform.worker import Worker

models = LoadedModels()


def serve(backends: Backends) -> None:
    lanes = backends.settings.lanes or models.shipped.workers
    Worker(Service.CLASSIFY, [Handler(BlockSegmented, classify, lanes)]).serve(backends)


def classify(message: BlockSegmented, work: Work) -> None:
    if work.session.get(ClassifiedBlock, (message.mapping, message.block)):
        return
    started, block = time.perf_counter(), Block.parse(message.block)
    mapping = work.session.get_one(Mapping, message.mapping)
    image, cover = (
        BucketBlocks(work.store, prefix, [message.block])[block]
        for prefix in (keys.images(mapping.preparation), keys.covers(mapping.id))
    )
    model = models.get(work, mapping.model)
    thresholds = read_thresholds(model.card.thresholds)
    pieces = classify_block(image, cover, block, Grid(**mapping.grid), model, thresholds)
    put_frame(work.store, keys.pieces(mapping.id, message.block), pieces)
    seconds = time.perf_counter() - started
    row = ClassifiedBlock(mapping=mapping.id, block=message.block, seconds=seconds)
    if not work.insert_once(row):
        return
    done, ids = _count_block(work, mapping), message.model_dump(exclude={"block"})
    if done == mapping.blocks:
        work.publish(SurveyMapped(**ids), identity=mapping.id)
    elif (number := done + (mapping.blocks_in_flight or mapping.blocks)) <= mapping.blocks:
        name = select(col(Preparation.image_blocks)[number])  # SQL counts from 1.
        following = work.session.exec(name.where(Preparation.id == mapping.preparation)).one()
        work.publish(BlockReady(**ids, block=following))


def _count_block(work: Work, mapping: Mapping) -> int:
    count = insert(Tally).values(mapping=mapping.id, blocks=1)
    count = count.on_conflict_do_update(
        index_elements=["mapping"], set_={"blocks": Tally.blocks + 1}
    )
    return int(work.session.execute(count.returning(col(Tally.blocks))).scalar_one())
