import os

import numpy as np
import pytest
from alembic import command

from landwatch_geo.grid import Block
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window
from landwatch_platform.bootstrap import bootstrap
from landwatch_platform.bucket_blocks import BlockCache, BucketBlocks
from landwatch_platform.migrations import configure
from landwatch_platform.scratch import PREFIX, scratch_folder
from landwatch_platform.tables.ledger_audit import Alert


def test_the_migrations_give_the_tables_and_can_run_again(backends):
    bootstrap(backends.settings)

    with backends.engine.begin() as connection:
        command.check(configure(connection))  # Raises if a migration is missing.


def test_only_its_owner_writes_a_table(backends):
    with pytest.raises(PermissionError, match="ledger-audit"), backends.work() as work:
        work.session.add(Alert(id="a", site="s", features=[]))


@pytest.mark.parametrize(("dtype", "bands"), [("uint8", 4), ("float32", 2)])
def test_blocks_come_back_exactly(backends, dtype, bands):
    pixels = (np.random.default_rng(0).random((40, 60, bands)) * 255).astype(dtype)[:, ::2]
    raster, block = Raster(pixels, Window(-30, 5, 0, 45)), Block(-1, 0)
    BucketBlocks(backends.store, f"{dtype}/")[block] = raster

    blocks = BucketBlocks(backends.store, f"{dtype}/", ["-1_0"])

    assert list(blocks) == [block]
    assert blocks[block].window == raster.window
    np.testing.assert_array_equal(blocks[block].pixels, pixels, strict=True)
    assert BucketBlocks(backends.store, f"{dtype}/").get(block) is None


def test_the_cache_drops_what_was_used_longest_ago():
    cache, raster = BlockCache(8), Raster(np.zeros((1, 1, 4), np.uint8), Window(0, 0, 1, 1))
    cache.keep("a", raster)
    cache.keep("b", raster)
    cache.get("a")
    cache.keep("c", raster)

    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


def test_scratch_of_a_dead_worker_is_cleared_and_that_of_a_live_one_is_not(tmp_path):
    (orphan := tmp_path / f"{PREFIX}orphan").mkdir()
    with scratch_folder(tmp_path) as busy:
        for folder in orphan, busy:
            os.utime(folder, (0, 0))
        with scratch_folder(tmp_path):
            assert busy.exists()
            assert not orphan.exists()
