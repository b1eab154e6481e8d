"""Makes whole the footprints that the edges of blocks cut."""

import time

from landwatch_analysis.join import join_blocks
from landwatch_contracts.messages import SurveyMapped
from landwatch_geo.grid import Grid
from landwatch_platform import keys
from landwatch_platform.frames import get_frame, put_frame
from landwatch_platform.stored_surveys import load_thresholds
from landwatch_platform.tables.change_detect import JoinedMapping
from landwatch_platform.tables.preprocess import Mapping, Preparation
from landwatch_platform.work import Work


def join_survey(message: SurveyMapped, work: Work) -> None:
    if work.session.get(JoinedMapping, message.mapping):
        return
    started, mapping = time.perf_counter(), work.session.get_one(Mapping, message.mapping)
    blocks = work.session.get_one(Preparation, mapping.preparation).image_blocks
    pieces = [get_frame(work.store, keys.pieces(mapping.id, block)) for block in blocks]
    footprints = join_blocks(pieces, Grid(**mapping.grid), load_thresholds(work, mapping.model))
    put_frame(work.store, keys.footprints(mapping.id), footprints)
    seconds = time.perf_counter() - started
    work.insert_once(JoinedMapping(mapping=mapping.id, footprints=len(footprints), seconds=seconds))
