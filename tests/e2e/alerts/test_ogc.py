import io
import zipfile
from urllib.parse import quote

import geopandas
import httpx
import pyogrio
import pytest

ITEMS = "/ogc/collections/findings/items"


@pytest.fixture
def gdal(stack, town):
    """Reads with GDAL's OAPIF driver, three features a page."""
    pyogrio.set_gdal_config_options({"GDAL_HTTP_USERPWD": f"gis:{town.token}"})
    address = f"OAPIF:{stack.home.portal_url}/ogc"
    yield lambda layer, **more: pyogrio.read_dataframe(
        address, layer=layer, PAGE_SIZE=3, INITIAL_REQUEST_PAGE_SIZE=1, **more
    )
    pyogrio.set_gdal_config_options({"GDAL_HTTP_USERPWD": None})


def test_gdal_reads_every_finding_with_its_types(gdal, town):
    findings = gdal("findings")

    assert sorted(findings["id"]) == sorted(town.findings)
    assert set(findings["site"]) == {town.site}
    assert findings["added_height_m"].dtype == "float64"
    assert findings.set_index("id")["area_m2"].to_dict() == pytest.approx(
        {key: finding["area_m2"] for key, finding in town.findings.items()}
    )


def test_gdal_filters_by_box_and_attribute(gdal, town):
    near = gdal("findings", bbox=town.house.centroid.buffer(1e-5).bounds)
    illegal = gdal("findings", where="verdict = 'illegal'")

    assert len(near) == 1 and near.contains(town.house.centroid).all()
    assert set(illegal["id"]) == {k for k, f in town.findings.items() if f["verdict"] == "illegal"}


def test_gdal_reads_the_buildings_that_export_writes(gdal, town):
    archive = town.http.get(f"/api/sites/{quote(town.site)}/export").content
    exported = geopandas.read_file(zipfile.ZipFile(io.BytesIO(archive)).read("buildings.geojson"))

    buildings = gdal("buildings")
    assert buildings["id"].is_unique
    assert sorted(buildings["area_m2"]) == pytest.approx(sorted(exported["area_m2"]))
    [house] = gdal("buildings", bbox=town.house.centroid.buffer(1e-6).bounds)["id"]
    assert town.http.get(f"/ogc/collections/buildings/items/{house}").json()["id"] == house


@pytest.mark.parametrize("collection", ["findings", "buildings"])
@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("datetime=2026-07-01T12:00:00Z", True),
        ("datetime=2026-07-01T01:00:00%2B03:00", False),
        ("datetime=2026-06-01T00:00:00Z/..", True),
        ("datetime=/2026-06-30T23:59:59Z", False),
        ("bbox=-180,-90,180,90", True),
        ("bbox=170,-90,40,90", True),
        ("bbox=40,-90,30,90", False),
        ("bbox=30,30,-5,32,32,5", True),
        ("bbox=0,0,0,0", False),
        ("limit=99999999999999999999", True),
        ("site=elsewhere", False),
    ],
)
def test_a_filter_matches_all_or_nothing(town, collection, query, matches):
    items = f"/ogc/collections/{collection}/items"
    everything = town.http.get(items, params={"limit": 1}).json()["numberMatched"]

    page = town.http.get(f"{items}?{query}").json()
    assert everything > 1
    assert page["numberMatched"] == len(page["features"]) == (everything if matches else 0)


@pytest.mark.parametrize(
    "query",
    [
        *("limit=0", "limit=x", "colour=red", "kind=castle", "after=%FF", "site=%2F"),
        *("bbox=1,2,3", "bbox=nan,0,1,1", "bbox=0,9,1,1", "bbox=", "bbox=1e999,0,1,1"),
        *("datetime=soon", "datetime=2027-01-01/2026-01-01", "datetime=0001-01-01T00:00%2B09:00"),
    ],
)
def test_a_bad_parameter_gets_400(town, query):
    response = town.http.get(f"{ITEMS}?{query}")

    assert (response.status_code, response.json()["code"]) == (400, "InvalidParameterValue")


def test_the_landing_page_leads_to_the_declared_classes(town):
    links = {link["rel"]: link["href"] for link in town.http.get("/ogc/").json()["links"]}

    declared = town.http.get(links["conformance"]).json()["conformsTo"]
    assert "http://www.opengis.net/spec/ogcapi-features-1/1.0/conf/core" in declared
    assert "/collections/findings/items" in town.http.get(links["service-desc"]).json()["paths"]
    assert town.http.get("/ogc/collections/castles/items").status_code == 404


def test_others_see_nothing_of_the_site(stack, town, outsider):
    building = town.http.get("/ogc/collections/buildings/items").json()["features"][0]["id"]

    assert httpx.get(f"{stack.home.portal_url}/ogc").status_code == 401
    assert "extent" not in outsider.get("/ogc/collections/findings").json()
    for collection, key in (("findings", next(iter(town.findings))), ("buildings", building)):
        items = f"/ogc/collections/{collection}/items"
        assert outsider.get(items, params={"site": town.site}).json()["features"] == []
        assert outsider.get(f"{items}/{key}").status_code == 404
        assert town.http.get(f"{items}/{key}").json()["id"] == key
