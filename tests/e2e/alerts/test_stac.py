import hashlib

import pytest
import rasterio
from pystac_client import Client


@pytest.fixture
def catalogue(stack, town):
    headers = {"authorization": f"Bearer {town.token}"}
    return Client.open(f"{stack.home.portal_url}/stac", headers=headers)


def test_pystac_finds_each_survey_as_an_item(catalogue, town, farmland):
    [collection] = catalogue.get_collections()
    latest, first = collection.get_items()

    assert collection.id == town.site == next(catalogue.get_children()).id
    assert [first.id, latest.id] == [survey.id for survey in town.surveys]
    assert latest.datetime.date() == town.flown
    digest = hashlib.sha256(farmland.images[1].read_bytes()).hexdigest()
    assert latest.properties["landwatch:sha256"] == {farmland.images[1].name: digest}


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_search_pages_and_filters(catalogue, town, method):
    def found(**filters):
        return [item.id for item in catalogue.search(method=method, limit=1, **filters).items()]

    first, latest = (survey.id for survey in town.surveys)
    assert found(intersects=town.house, collections=[town.site]) == [latest, first]
    assert found(datetime="2026-03") == found(ids=[first]) == [first]
    assert found(bbox=[0, 0, 1, 1]) == found(collections=["elsewhere"]) == []


def test_gdal_reads_the_visual_asset_by_ranges(catalogue, town, outsider):
    href = next(catalogue.search().items()).assets["visual"].href

    with rasterio.Env(GDAL_HTTP_USERPWD=f"gis:{town.token}"), rasterio.open(href) as cog:
        assert cog.crs.to_epsg() == 3857 and cog.read(1).std() > 5
    assert town.http.get(href, headers={"range": "bytes=0-1"}).content == b"II"
    assert town.http.get(href, headers={"range": "bytes=99999999999-"}).status_code == 416
    assert outsider.get(href).status_code == 403
    assert outsider.get("/stac/search").json()["features"] == []


@pytest.mark.parametrize(
    "body",
    [
        {"intersects": {"type": "Polygon", "coordinates": [[[0, 0], [1]]]}},
        {"intersects": "x"},
        {"intersects": {"type": "Point", "coordinates": [0, 0]}, "bbox": [0, 0, 1, 1]},
        {"bbox": [[1], None]},
        {"limit": -1},
        [],
    ],
)
def test_a_bad_search_gets_400(town, body):
    assert town.http.post("/stac/search", json=body).status_code == 400
