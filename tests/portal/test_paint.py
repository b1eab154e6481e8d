import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from geopandas import GeoDataFrame

from landwatch_portal.drawing.memo import Memo
from landwatch_portal.drawing.paint import paint
from landwatch_portal.drawing.shapes import Shapes
from landwatch_portal.drawing.tile import Tile
from landwatch_portal.legend import Style

TILE = Tile(18, 153_000, 107_000)
STYLES = [Style("Red", "#ff0000", 0.5), Style("Blue", "#0000ff", 0.5)]


def painted(geometries, styles=None, tile=TILE, pins=False):
    """The geometries are in the pixels of `TILE`."""
    west, _, _, north = TILE.bounds()
    placed = shapely.transform(
        geometries, lambda p: p * (TILE.pixel_m, -TILE.pixel_m) + (west, north)
    )
    frame = GeoDataFrame({"style": styles or [0] * len(geometries)}, geometry=placed, crs=3857)
    shapes = Shapes(frame, [0, 1])
    return paint(tile, shapes, STYLES, shapes.styles, pins=pins)


def test_holes_stay_open_and_overlaps_do_not():
    ring = shapely.box(10, 10, 110, 110) - shapely.box(40, 40, 80, 80)
    picture = painted([ring, shapely.box(130, 10, 200, 100), shapely.box(160, 10, 240, 100)])
    assert [picture[60, column, 3] for column in (20, 60, 120, 140, 180)] == [128, 0, 0, 128, 128]
    assert picture[60, 20].tolist() == [255, 0, 0, 128]


def test_a_country_sized_zone_fills_the_tile_and_draws_no_edge_on_it():
    assert (painted([shapely.box(-1e9, -1e9, 1e9, 1e9)]) == (255, 0, 0, 128)).all()


def test_lines_points_and_collections_show():
    mixed = shapely.from_wkt(
        "GEOMETRYCOLLECTION (MULTIPOLYGON (((0 0, 40 0, 40 40, 0 0))), POINT (9 99))"
    )
    line = shapely.LineString([(-1e5, 200.5), (1e5, 200.5)])
    picture = painted([mixed, line, shapely.Point(128, 128), shapely.Polygon()])
    assert all(picture[place][3] > 100 for place in ((10, 30), (200, 77), (130, 128)))


@pytest.mark.parametrize("scale", [1, 2])
def test_a_shape_smaller_than_a_pixel_still_shows(scale):
    picture = painted([shapely.box(50.2, 90.2, 50.4, 90.4)], tile=TILE._replace(scale=scale))
    assert (np.argwhere(picture[..., 3]) // scale).tolist() == [[90, 50]] * scale**2


def test_the_most_urgent_pin_wins_and_shows_on_both_sides_of_a_tiles_edge():
    crowd = [shapely.box(255, 100, 255.5, 100.5)] * 50
    for tile, column in (TILE, 255), (TILE._replace(x=TILE.x + 1), 1):
        picture = painted(crowd, [1] * 25 + [0] + [1] * 24, tile, pins=True)
        assert picture[100, column].tolist() == [255, 0, 0, 255]


def test_many_requests_at_once_load_a_thing_once_and_old_things_go():
    memo, loads, together = Memo(5, len), [], threading.Barrier(6)

    def get(key):
        return memo.get(key, lambda: loads.append(key) or key)

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: (together.wait(), get("aa"))[1], range(6))) == {"aa"}
    for key in "bb", "aa", "cc", "aa", "bb":
        get(key)
    assert loads == ["aa", "bb", "cc", "bb"]
