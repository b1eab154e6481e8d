import cv2
import numpy as np
import pytest

from landwatch_geo.align import Reference, align
from landwatch_geo.grid import Grid
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window

GRID = Grid(32636, 0.3, block_px=512)
SIDE = 900
WINDOW = Window(1_000_100, -11_000_200, 1_000_100 + SIDE, -11_000_200 + SIDE)
COVERAGE = GRID.outline(WINDOW)


def plots(seed, count=250):
    random = np.random.default_rng(seed)
    grey = np.full((SIDE, SIDE), 120, np.uint8)
    for _ in range(count):
        box = (random.uniform(0, SIDE, 2), random.uniform(15, 90, 2), random.uniform(0, 90))
        cv2.fillConvexPoly(grey, cv2.boxPoints(box).astype(np.int32), int(random.integers(30, 220)))
    return cv2.GaussianBlur(grey, (0, 0), 0.8)


def blocks(grey, seed=0):
    noisy = (grey + np.random.default_rng(seed).normal(0, 2, grey.shape)).clip(0, 255)
    whole = Raster(cv2.cvtColor(noisy.astype(np.uint8), cv2.COLOR_GRAY2RGBA), WINDOW)
    return {block: whole.cropped(GRID.window_of(block)) for block in GRID.blocks_in(WINDOW)}


def moved(grey, east_m, north_m, turn_deg=0.0):
    matrix = cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, turn_deg, 1)
    matrix[:, 2] += east_m / 0.3, -north_m / 0.3
    return cv2.warpAffine(grey, matrix, (SIDE, SIDE), borderValue=120)


def aligned(survey, *references):
    known = [Reference(COVERAGE, blocks(grey, seed=1)) for grey in references]
    return align(blocks(survey), COVERAGE, GRID, known)


@pytest.mark.parametrize("move", [(0.4, 0.3, 0), (3, 0, 0.2), (-10.6, 10.6, 0), (2, -14.8, -1.0)])
def test_offsets_and_rotations_are_recovered(move):
    found, _ = aligned(moved(plots(0), *move), plots(0))
    assert (found.east_m, found.north_m, found.rotation_deg) == pytest.approx(move, abs=0.05)
    assert found.state == "aligned" and found.residual_m < 0.1


def test_it_holds_with_contrast_reversed_and_most_of_the_site_rebuilt():
    later = 255 - plots(0)
    later[:, 250:] = plots(1)[:, 250:]
    found, _ = aligned(moved(later, 7, -4), plots(0))
    assert (found.east_m, found.north_m) == pytest.approx((7, -4), abs=0.15)


def test_it_holds_over_nearly_featureless_fields():
    found, _ = aligned(moved(plots(0, count=4), 5, 5), plots(0, count=4))
    assert (found.east_m, found.north_m) == pytest.approx((5, 5), abs=0.15)


def test_a_smooth_bend_is_undone():
    rows, columns = np.indices((SIDE, SIDE), np.float32)
    bent = cv2.remap(plots(0), columns + 5 * np.sin(rows / 200), rows + 8, cv2.INTER_LINEAR)
    _, warp = aligned(bent, plots(0))
    inner = WINDOW.grown(-60)
    restored = warp.undo(blocks(bent), GRID, inner).pixels[..., 0]
    assert np.abs(restored - plots(0)[inner.within(WINDOW)].astype(int)).mean() < 2.5


@pytest.mark.parametrize("seed", range(1, 5))
def test_other_ground_is_not_aligned_by_chance(seed):
    assert aligned(plots(seed), plots(0))[0].state == "failed"


def test_blank_ground_fails():
    assert aligned(plots(0, count=0), plots(0, count=0))[0].state == "failed"


def test_the_latest_survey_serves_when_the_first_is_past_recognition():
    found, _ = aligned(moved(plots(1), 3, 0), plots(0), plots(1))
    assert found.east_m == pytest.approx(3, abs=0.05)


def test_a_shift_within_the_tie_points_scatter_is_not_undone():
    jitter = np.random.default_rng(0).normal(0.5, 2.5, (2, 6, 6)).repeat(150, 1).repeat(150, 2)
    rows, columns = (np.indices((SIDE, SIDE)) + jitter).astype(np.float32)
    found, warp = aligned(cv2.remap(plots(0), columns, rows, cv2.INTER_LINEAR), plots(0))
    assert (found.state, found.moved, warp) == ("aligned", False, None)


def test_new_ground_is_its_own_reference():
    assert aligned(plots(0))[0].state == "reference"
