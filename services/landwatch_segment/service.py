"""Gives each block its land cover."""

import time

import cv2
import numpy as np

from landwatch_analysis.segment import segment_block
from landwatch_contracts.messages import BlockReady, BlockSegmented
from landwatch_contracts.routes import Service
from landwatch_geo.grid import Block, Grid
from landwatch_platform import keys, metrics
from landwatch_platform.bucket_blocks import BucketBlocks
from landwatch_platform.handling import Handler
from landwatch_platform.model_store import LoadedModels
from landwatch_platform.tables.preprocess import Mapping
from landwatch_platform.tables.segment import SegmentedBlock
from landwatch_platform.work import Backends, Work
from landwatch_platform.worker import Worker

models = LoadedModels()


def serve(backends: Backends) -> None:
    cv2.setNumThreads(1)  # A lane is one core's work.
    lanes = backends.settings.lanes or models.shipped.workers
    Worker(Service.SEGMENT, [Handler(BlockReady, segment, lanes)]).serve(backends)


def segment(message: BlockReady, work: Work) -> None:
    if work.session.get(SegmentedBlock, (message.mapping, message.block)):
        return
    started, block = time.perf_counter(), Block.parse(message.block)
    mapping = work.session.get_one(Mapping, message.mapping)
    image = BucketBlocks(work.store, keys.images(mapping.preparation), [message.block])[block]
    grid = Grid(**mapping.grid)
    cover = segment_block(image, block, grid, models.get(work, mapping.model))
    BucketBlocks(work.store, keys.covers(mapping.id))[block] = cover
    seconds = time.perf_counter() - started
    if work.insert_once(SegmentedBlock(mapping=mapping.id, block=message.block, seconds=seconds)):
        work.publish(BlockSegmented(**dict(message)))
        own = image.cropped(grid.window_of(block))
        metrics.MAPPED.inc(np.count_nonzero(own.pixels[..., -1]) * grid.pixel_m2 if own else 0)
