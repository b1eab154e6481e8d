from dataclasses import replace

import numpy as np
import pytest
import rasterio.features
import shapely
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from shapely.affinity import rotate

from landwatch_analysis.regions import regions_of
from landwatch_analysis.regularise import regularise
from landwatch_analysis.tracing import trace
from landwatch_geo.window import Window
from tests.analysis.scene import GRID, WINDOW, box, iou, mask, point, survey


def squared(shape):
    traced, _ = trace(regions_of(mask(shape).astype(np.int32)), WINDOW, GRID)
    (outline,) = regularise(traced[[shapely.area(traced).argmax()]], 0.6)
    return outline


def corner_cosines(outline):
    sides = np.diff(shapely.get_coordinates(outline.exterior) @ [1, 1j])
    return np.abs(np.cos(np.angle(sides / np.roll(sides, 1))))


@given(st.floats(0, 180), st.floats(6, 30), st.floats(6, 15))
def test_a_rectangle_at_any_angle_gets_four_square_corners(angle, length, width):
    roof = rotate(box(40, 40, length, width), angle)
    outline = squared(roof)
    assert corner_cosines(outline) == pytest.approx([0] * 4, abs=1e-6)
    assert iou(outline, roof) > 0.9


@pytest.mark.parametrize("angle", [0, 17, 45, 71])
def test_a_wing_and_a_courtyard_survive(angle):
    roof = rotate(box(20, 20, 30, 30) - box(38, 38, 12, 12) - box(25, 25, 8, 8), angle)
    outline = squared(roof)
    assert (len(corner_cosines(outline)), len(outline.interiors)) == (6, 1)
    assert iou(outline, roof) > 0.95


def test_a_round_roof_is_not_forced_square():
    tank = point(50, 50).buffer(8)
    assert iou(squared(tank), tank) > 0.95


@given(st.integers(0, 10_000))
def test_any_blobs_give_valid_outlines(seed):
    blobs = np.random.default_rng(seed).random((8, 8)).repeat(3, 0).repeat(2, 1) > 0.5
    traced, _ = trace(regions_of(blobs.astype(np.int32)), WINDOW, GRID)
    outlines = regularise(traced, 0.6)
    assert shapely.is_valid(outlines).all() and (shapely.area(outlines) > 0).all()


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_tracing_gives_the_polygons_that_gdal_does(seed, numbers):
    labels = np.random.default_rng(seed).integers(0, numbers, (9, 12), np.int32)
    regions = regions_of(labels)
    traced, index = trace(regions, Window(5, -7, 17, 2), replace(GRID, resolution_m=1))
    theirs = list(rasterio.features.shapes(labels, labels > 0, 4, Affine(1, 0, 5, 0, -1, 7)))
    assert len(traced) == len(theirs) and shapely.is_valid(traced).all()
    for outline, number in theirs:
        (same,) = index[shapely.equals(traced, shapely.geometry.shape(outline))]
        assert regions[same].number == number


def test_touching_roofs_are_parted_along_their_edge():
    roofs = [box(10, 10, 9, 12), box(19, 10, 15, 12)]
    found = survey(0, roofs).footprints.geometry
    assert [max(iou(f, roof) for f in found) > 0.93 for roof in roofs] == [True, True]
    assert len(found) == 2


def test_footprints_do_not_depend_on_where_the_blocks_meet():
    roofs = [
        rotate(box(52, 53, 18, 12), 25),  # On the corner of four blocks.
        box(54, 20, 12, 9),  # A terrace across one side.
        box(54, 29, 12, 9),
        box(20, 54, 18, 15) - box(26, 54, 6, 9),  # Its two wings meet only in the next block.
        box(90, 59.4, 9, 9),  # Only a sliver is in the next block.
    ]
    cut = survey(0, roofs).footprints
    whole = survey(0, roofs, grid=replace(GRID, block_px=10_000)).footprints
    assert len(cut) == len(whole) == len(roofs)
    assert min(max(iou(one, other) for other in cut.geometry) for one in whole.geometry) > 0.97


def test_empty_farmland_has_no_footprints():
    assert survey(0).footprints.empty
