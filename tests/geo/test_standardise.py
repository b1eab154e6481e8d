import cv2
import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st

from landwatch_geo.blocks import read_window
from landwatch_geo.coverage import trace_coverage
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import ImageryOptions, open_orthophoto
from landwatch_geo.overviews import coarsest_faithful
from landwatch_geo.standardise import standardise, standardise_heights
from tests.geo.imagery_forms import JPEG, RGBA, TILED
from tests.geo.scene import GRID, Scene, draw_scene, read_around, read_blocks

SCENE = draw_scene()
PLACES = [
    (31.0, 30.8, ("EPSG:22992", "EPSG:3857", "EPSG:4326", "EPSG:32635")),
    (127.0, 37.5, ("EPSG:5186", "EPSG:5179", "EPSG:3857", "EPSG:4326")),
    (18.9, 69.6, ("EPSG:25833", "EPSG:3035", "EPSG:3857", "EPSG:4326")),
    (-97.7, 30.3, ("EPSG:2277",)),
    (28.0, -26.2, ("EPSG:2053",)),
]
SYSTEMS = [(lon, lat, crs) for lon, lat, systems in PLACES for crs in systems]


def coverage(paths, scratch):
    return trace_coverage(read_blocks(paths, scratch), GRID)


@pytest.mark.parametrize(("lon", "lat", "crs"), SYSTEMS)
@settings(max_examples=4)
@given(st.floats(0.07, 0.7), st.floats(0, 360), st.tuples(*[st.floats(0.3, 0.7)] * 2))
def test_a_spot_keeps_its_place_and_its_area(tmp_path_factory, lon, lat, crs, pixel_m, turn, at):
    geod, project = (
        pyproj.Geod(ellps="WGS84"),
        pyproj.Transformer.from_crs(4326, crs, always_xy=True),
    )
    origin = np.array(project.transform(lon, lat))
    across, down = (
        project.transform(*geod.fwd(lon, lat, turn + a, pixel_m)[:2]) - origin for a in (90, 180)
    )
    transform, side = Affine(*np.column_stack([across, down, origin]).ravel()), int(56 / pixel_m)
    spot = np.multiply(at, side)
    offsets = np.mgrid[:side, :side][::-1].transpose(1, 2, 0) + 0.5 - spot
    bump = 200 * np.exp(-((offsets * pixel_m) ** 2).sum(axis=2) / (2 * 2.0**2))
    pixels = np.dstack([bump + 20.5, *np.full((2, side, side), 100)]).astype(np.uint8)
    path = Scene(pixels, transform, crs).write(tmp_path_factory.mktemp("spot") / "x.tif")

    grid = Grid(Grid.at(lon, lat, 0.3).epsg, 0.3, block_px=96)
    true = pyproj.Transformer.from_crs(crs, grid.crs, always_xy=True).transform(
        *transform @ tuple(spot)
    )
    window = grid.window_around(shapely.Point(true).buffer(9))
    found = read_window(dict(standardise(open_orthophoto([path]), grid)), grid, window)
    moments = cv2.moments(found.pixels[..., 0] - 20.0)
    centre = [moments[name] / moments["m00"] + 0.5 for name in ("m10", "m01")]
    assert np.hypot(*np.subtract(grid.transform(window) @ centre, true)) < 0.02
    assert moments["m00"] * grid.pixel_m2 == pytest.approx(
        (pixels[..., 0] - 20.0).sum() * pixel_m**2, 0.005
    )


def test_a_file_on_the_grid_is_averaged_exactly(tmp_path):
    scene = draw_scene((150, 120), corner=(330_000.1, 3_399_999.9))
    found = read_around(scene, [scene.write(tmp_path / "x.tif", **TILED)], tmp_path)
    exact = cv2.resize(scene.pixels[:, 2:-1], (499, 400), interpolation=cv2.INTER_AREA)
    assert np.abs(found[50:450, 51:550, :3] - exact.astype(int)).max() <= 2


@pytest.mark.parametrize("resolution_m", [0.075, 0.17, 0.27, 0.8])
def test_neither_blocks_nor_tiles_nor_spilling_leave_seams(tmp_path, monkeypatch, resolution_m):
    scene = draw_scene(resolution_m=resolution_m)
    whole = read_around(scene, [scene.write(tmp_path / "x.tif")], tmp_path, Grid(32636, 0.3, 4096))
    monkeypatch.setattr("landwatch_geo.shelf.MEMORY_BYTES", 0)
    monkeypatch.setattr("landwatch_geo.reduce.PIECE_PX", 50)
    assert np.abs(read_around(scene, [tmp_path / "x.tif"], tmp_path) - whole.astype(int)).max() <= 3

    flat = scene.with_pixels(np.full_like(scene.pixels, (200, 120, 60)))
    halves = slice(0, 37), slice(37, None)
    tiles = [flat.cut(r, c).write(tmp_path / f"t/{r}{c}.tif") for r in halves for c in halves]
    found = read_around(scene, tiles, tmp_path)
    assert (found[..., 3] != whole[..., 3]).sum() <= 8
    assert np.abs(found[found[..., 3] > 0, :3] - np.array((200, 120, 60))).max() <= 3


def test_coarse_imagery_is_interpolated_smoothly(tmp_path):
    scene = draw_scene(resolution_m=1)
    wave = lambda x: 128 + 100 * np.sin(x * 2 * np.pi / 9)  # noqa: E731
    scene.pixels[..., 0] = wave(np.arange(72) + 0.5).round()
    found = read_around(scene, [scene.write(tmp_path / "x.tif")], tmp_path)[100, 60:-60, 0]
    assert np.abs(found - wave((np.arange(len(found)) + 10.5) * 0.3)).max() < 4


@pytest.mark.parametrize(("resampling", "level"), [("average", 1), ("cubic", 1), ("nearest", None)])
def test_only_faithful_overviews_are_used(tmp_path, resampling, level):
    scene = draw_scene((60.03, 51.09), 0.045)
    path = scene.write(tmp_path / "x.tif", overviews=resampling, **TILED)
    assert coarsest_faithful(open_orthophoto([path]).sources[0], 0.3).overview == level
    clean = read_around(scene, [scene.write(tmp_path / "clean.tif")], tmp_path)
    assert np.abs(read_around(scene, [path], tmp_path) - clean.astype(int)).mean() < 0.5


def test_overviews_of_an_earlier_export_are_not_used(tmp_path):
    scene = draw_scene((60, 51), 0.045)
    path = scene.with_pixels(scene.pixels[::-1]).write(tmp_path / "x.tif", overviews="average")
    with rasterio.open(path, "r+") as dataset:
        dataset.write(scene.pixels.transpose(2, 0, 1))
    assert coarsest_faithful(open_orthophoto([path]).sources[0], 0.3).overview is None


@pytest.mark.parametrize("profile", [{}, JPEG, {"nodata": 0}])
def test_a_slanted_border_and_a_hole_are_no_data_but_a_shadow_is_not(tmp_path, profile):
    pixels = SCENE.pixels.copy()
    cv2.fillPoly(pixels, [np.array([(0, 0), (300, 0), (0, 200)])], (0, 0, 0))
    pixels[300:500, 400:600] = pixels[100:130, 500:540] = 0
    seen = coverage([SCENE.with_pixels(pixels).write(tmp_path / "x.tif", **profile)], tmp_path)
    assert len(seen.interiors) == 1
    assert 72 * 60 - 300 - 400 - 60 < seen.area < 72 * 60 - 300 - 400 + 25


def test_glaring_roofs_are_not_a_border(tmp_path):
    pixels = SCENE.padded(50, 255).pixels
    pixels[200:400, 200:400] = 255
    assert not coverage([SCENE.with_pixels(pixels).write(tmp_path / "a.tif")], tmp_path).interiors
    pixels = SCENE.pixels.copy()
    pixels[:100, 300:450] = 255
    seen = coverage([SCENE.with_pixels(pixels).write(tmp_path / "b.tif")], tmp_path)
    assert seen.area == pytest.approx(72 * 60, 0.005)


def test_a_corridor_gives_only_the_blocks_along_it(tmp_path):
    scene = draw_scene((400, 400), 0.5).with_alpha()
    scene.pixels[np.abs(np.subtract(*np.mgrid[:800, :800])) > 20] = 0
    blocks = read_blocks(
        [scene.write(tmp_path / "x.tif", **RGBA, **TILED, sparse_ok=True)], tmp_path
    )
    assert len(blocks) < 35
    assert all(raster.valid[[0, -1]].any(axis=1).all() for raster in blocks.values())
    seen = trace_coverage(blocks, GRID)
    assert seen.area == pytest.approx(np.count_nonzero(scene.pixels[..., 3]) / 4, 0.02)
    assert shapely.get_num_coordinates(seen) < 20


@pytest.mark.parametrize(("marker", "nodata"), [(-9999, -9999), (np.nan, None), (-32767, None)])
@pytest.mark.parametrize(("crs", "unit_m"), [("EPSG:32636", 1), ("EPSG:32636+6360", 1200 / 3937)])
def test_heights_are_metres_and_markers_do_not_bleed(tmp_path, marker, nodata, crs, unit_m):
    heights = np.full((600, 720, 1), 412.5 / unit_m, "float32")
    heights[100:301, 100:301] = marker
    path = SCENE.with_pixels(heights).write(tmp_path / "dsm.tif", nodata=nodata, crs=crs)
    blocks = dict(standardise_heights([path], ImageryOptions(), GRID))
    found = np.concatenate([raster.pixels[raster.valid] for raster in blocks.values()])
    assert np.allclose(found, (412.5, 1), atol=0.01)
    assert len(found) * GRID.pixel_m2 == pytest.approx(72 * 60 - 404, 0.01)


@pytest.mark.parametrize("rows", [2100, 7])
def test_one_huge_strip_reads_as_many_small_ones_do(tmp_path, rows):
    scene = draw_scene((60, 210))
    striped = scene.write(tmp_path / "a.tif", blockysize=rows, compress="PACKBITS")
    tiled = scene.write(tmp_path / "b.tif", **TILED)
    found, expected = (read_around(scene, [path], tmp_path) for path in (striped, tiled))
    assert np.abs(found - expected.astype(int)).max() <= 2
