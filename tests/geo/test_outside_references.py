"""An uploaded file must not make GDAL read another file or a URL."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyogrio
import pytest
import rasterio
import rasterio.shutil

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.layer_file import FORMATS
from landwatch_geo.layer_reader import read_layer
from tests.geo.layer_forms import ZONES, ogr
from tests.geo.scene import draw_scene, read_around, read_blocks

SCENE = draw_scene(resolution_m=0.1)


@pytest.fixture
def server(monkeypatch):
    """A server of the test's own, which lists the paths that it is asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_a_vrt_named_as_an_image_is_refused(tmp_path):
    rasterio.shutil.copy(SCENE.write(tmp_path / "private.tif"), tmp_path / "x.tif", driver="VRT")
    with pytest.raises(InputError, match="not an image"):
        read_blocks([tmp_path / "x.tif"], tmp_path)


def test_a_vrt_named_as_a_sidecar_is_never_opened(tmp_path):
    path = SCENE.write(tmp_path / "x.tif")
    clean = read_around(SCENE, [path], tmp_path)
    private = SCENE.with_pixels(SCENE.pixels[::2, ::2] * 0 + 9).write(tmp_path / "private.tif")
    rasterio.shutil.copy(private, tmp_path / "x.tif.ovr", driver="VRT")
    assert (read_around(SCENE, [path], tmp_path) == clean).all()
    (tmp_path / "x.tif.ovr").rename(tmp_path / "x.tif.msk")
    with pytest.raises(InputError, match=r"x\.tif\.msk is not an image"):
        read_blocks([path], tmp_path)


def test_overviews_kept_in_another_file_are_refused(tmp_path):
    with rasterio.open(SCENE.write(tmp_path / "x.tif"), "r+") as dataset:
        dataset.update_tags(
            ns="OVERVIEWS", OVERVIEW_FILE=str(SCENE.write(tmp_path / "private.tif"))
        )
    with pytest.raises(InputError, match="refers to another file"):
        read_blocks([tmp_path / "x.tif"], tmp_path)


@pytest.mark.parametrize("suffix", [*FORMATS, ".vrt", ".zip"])
def test_a_vrt_named_as_a_layer_is_refused(tmp_path, suffix):
    private = ogr("private.gpkg")(ZONES, tmp_path)
    (path := tmp_path / f"x{suffix}").write_text(
        f"<OGRVRTDataSource><OGRVRTLayer name='private'><SrcDataSource>{private}</SrcDataSource>"
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    with pytest.raises(InputError):
        read_layer(LayerKind.ZONES, path)


def test_a_geojsons_linked_crs_is_not_fetched(tmp_path, server):
    link = {"type": "link", "properties": {"href": f"{server.url}/crs", "type": "proj4"}}
    path = tmp_path / "x.geojson"
    path.write_text(json.dumps(json.loads(ZONES.to_json(to_wgs84=True)) | {"crs": link}))
    with suppress(InputError):
        read_layer(LayerKind.ZONES, path)
    assert server.asked == []
    pyogrio.read_info(path)
    assert server.asked, "GDAL by itself does fetch it"


@pytest.mark.parametrize("through", ["entity", "link"])
def test_gml_reads_nothing_outside_itself(tmp_path, server, through):
    (tmp_path / "private.txt").write_text("PRIVATE")
    path = ogr("x.gml")(ZONES, tmp_path)
    head, body = path.read_text().split("\n", 1)
    if through == "entity":
        head += f'<!DOCTYPE x [<!ENTITY a SYSTEM "{tmp_path}/private.txt">'
        head += f'<!ENTITY b SYSTEM "{server.url}/b">]>'
        body = body.replace("Field", "&a;&b;")
    else:
        body = body.replace(
            "x.xsd", f"{server.url}/wfs?SERVICE=WFS&amp;REQUEST=DescribeFeatureType&amp;TYPENAME=x"
        )
        body = body.replace(
            "<ogr:name>",
            f'<ogr:name xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'xlink:href="{server.url}/x.gml#a">',
        )
    path.write_text(head + body)
    with suppress(InputError):
        assert "PRIVATE" not in str(read_layer(LayerKind.ZONES, path).frame["name"].tolist())
    assert server.asked == []


def test_kml_links_are_not_followed(tmp_path, server):
    targets = ogr("private.kml", 4326, driver="KML")(ZONES, tmp_path), f"{server.url}/x.kml"
    links = "".join(
        f"<NetworkLink><Link><href>{href}</href></Link></NetworkLink>" for href in targets
    )
    (path := tmp_path / "x.kml").write_text(
        f"<kml xmlns='http://www.opengis.net/kml/2.2'><Document>{links}</Document></kml>"
    )
    with pytest.raises(InputError):
        read_layer(LayerKind.PARCELS, path)
    assert server.asked == []
