import cv2
import morecantile
import numpy as np
import pytest
import shapely
from sqlmodel import select

from landwatch.client.connection import site_path
from landwatch_contracts.enums import LandCover
from landwatch_platform.tables.preprocess import Preparation
from landwatch_portal.drawing.rasters import block_tile
from landwatch_portal.drawing.tile import Tile
from landwatch_reports.palette import colour_table
from tests.servers import until

TILES = morecantile.tms.get("WebMercatorQuad")


def middle_of(feature):
    return shapely.geometry.shape(feature["geometry"]).centroid


def tile_at(stack, site, name, point, zoom=19, **query):
    """Its pixels, and the row and column of the point."""
    tile = TILES.tile(point.x, point.y, zoom)
    address = f"/api{site_path(site)}/tiles/{name}/{zoom}/{tile.x}/{tile.y}"
    data = stack.client.http.get(address, params=query).raise_for_status().content
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    (x, y), box = TILES.xy(point.x, point.y), TILES.xy_bounds(tile)
    scale = len(pixels) / (box.right - box.left)
    code = cv2.COLOR_BGRA2RGBA if pixels.shape[2] == 4 else cv2.COLOR_BGR2RGBA
    return cv2.cvtColor(pixels, code), (int((box.top - y) * scale), int((x - box.left) * scale))


def colour_at(*arguments, **query):
    pixels, place = tile_at(*arguments, **query)
    return pixels[place].astype(int)


@pytest.fixture
def house(stack, village):
    """The middle of a new house on forbidden ground."""
    return middle_of(stack.client.findings(village)[0])


def test_each_overlay_is_drawn_where_its_thing_is(stack, village, house):
    before, after = (survey.id for survey in stack.client.surveys(village))
    building = colour_table()[LandCover.BUILDING].tolist()
    for zoom, scale in (19, 1), (17, 2), (15, 1):
        assert colour_at(stack, village, "cover", house, zoom, scale=scale).tolist() == building
    assert colour_at(stack, village, "cover", house, survey=before).tolist() != building
    assert colour_at(stack, village, "findings", house, 14).tolist() == [0xE5, 0x20, 0x2E, 255]
    assert colour_at(stack, village, "findings", house, hide="illegal")[3] == 0
    assert colour_at(stack, village, "zones", house)[3] > 0

    overlays = [
        each["name"] for each in stack.client.call("GET", f"{site_path(village)}/map")["overlays"]
    ]
    asked = {"lon": house.x, "lat": house.y, "overlay": overlays[:-1], "survey": after}
    place = stack.client.call("GET", f"{site_path(village)}/map/place", params=asked)
    finding = next(iter(stack.findings(village).values()))
    assert place["found"].keys() == {"findings", "footprints", "parcels", "zones", "patches"}
    assert place["found"]["findings"]["id"] == finding["id"]
    assert place["found"]["parcels"]["id"] == finding["parcel_id"]
    assert place["found"]["zones"]["style"] == "forbidden"
    assert place["patch"] == place["found"]["patches"]["patch"]
    for name in "imagery", *overlays:
        assert not tile_at(stack, village, name, shapely.Point(-70, -30))[0][..., 3].any()


def test_the_cog_and_the_blocks_that_stand_in_for_it_agree(stack, village, house):
    until(lambda: all(survey.has_cog for survey in stack.client.surveys(village)), 180)
    latest, tile = stack.client.surveys(village)[-1].id, TILES.tile(house.x, house.y, 19)
    from_cog, _ = tile_at(stack, village, "imagery", house)
    with stack.backends.work() as work:
        prepared = work.session.exec(select(Preparation).where(Preparation.survey == latest)).one()
        from_blocks = block_tile(work, prepared, Tile(19, tile.x, tile.y))

    seen = (from_cog[..., 3] > 0) & (from_blocks[..., 3] > 0)
    assert seen.sum() > 0.95 * (from_blocks[..., 3] > 0).sum()
    assert np.corrcoef(from_cog[seen][:, 1], from_blocks[seen][:, 1])[0, 1] > 0.9


def test_a_dismissed_finding_turns_grey_at_once(stack, workshop, findings):
    address, point = site_path(workshop), middle_of(stack.client.findings(workshop)[0])
    version = stack.client.call("GET", f"{address}/map")["overlays"][0]["version"]
    assert np.ptp(colour_at(stack, workshop, "findings", point)[:3]) > 150

    stack.client.call(
        "POST", f"{address}/findings/{findings[0]['id']}/reviews", json={"status": "dismissed"}
    )

    assert np.ptp(colour_at(stack, workshop, "findings", point)[:3]) < 40
    assert stack.client.call("GET", f"{address}/map")["overlays"][0]["version"] != version
