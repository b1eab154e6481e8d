"""Files as other programs wrote them."""

import pytest

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.gather import gather_surveys
from landwatch_geo.grid import Grid
from landwatch_geo.imagery import ImageryOptions, open_orthophoto
from landwatch_geo.layer_reader import LayerOptions, read_layer
from landwatch_geo.quality import rate_quality
from landwatch_geo.standardise import standardise


def rate(path, scratch, **options):
    (survey,) = gather_surveys([path], scratch)
    orthophoto = open_orthophoto(survey.images, ImageryOptions(**options))
    grid = Grid.at(*orthophoto.centre, 0.3)
    return rate_quality(orthophoto, dict(standardise(orthophoto, grid)), grid)


@pytest.mark.parametrize(
    ("name", "options", "valid_share"),
    [
        ("pix4d-rgba", {}, 0.876),
        ("webodm-orthophoto", {}, 0.977),
        ("jpeg-jgw-no-prj", {"crs": "EPSG:31370"}, 1),
    ],
)
def test_imagery_that_is_read(shared_data, tmp_path, name, options, valid_share):
    quality = rate(shared_data / "field-files/imagery" / name, tmp_path, **options)
    assert quality.valid_share == pytest.approx(valid_share, abs=0.004)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("jpeg-jgw-no-prj", "--crs"),
        ("usgs-ortho-mask-variants/*.tif", "too small: 57 × 35 m"),
        ("swiss-jpeg-in-tiff", "too small: 48 × 4. m"),
        ("spacenet-16bit-pan", "no colour"),
        ("raw-dji-photo", "raw photo"),
        ("library-format-samples/*", "too coarse|no colour|no georeference"),
    ],
)
def test_imagery_that_is_refused(shared_data, tmp_path, pattern, message):
    paths = list((shared_data / "field-files/imagery").glob(pattern))
    assert paths
    for path in paths:
        with pytest.raises(InputError, match=message):
            rate(path, tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "rows", "words"),
    [
        ("dk-buildings-gpkg", {}, 426, "EPSG:25832"),
        ("korea-footprints-shp-gpkg/footprint.shp", {}, 177, "heights of 177"),
        ("korea-footprints-shp-gpkg/footprint.gpkg", {}, 177, "heights of 177"),
        ("es-catastro-inspire/building.gml", {}, 16, "EPSG:32628"),
        ("es-catastro-inspire/parcel.gpkg", {}, 186, "EPSG:32628"),
        ("es-catastro-inspire/zoning.gml", {}, 241, "invalid geometry of 8 rows"),
        ("es-parcel-dxf", {"crs": "EPSG:25830"}, 1, "from --crs"),
        ("korea-seoul-districts-cp949", {"encoding": "cp949"}, 25, "datum is not a known one"),
        ("nl-kadaster-gml/bgt_pand-s.gml", {"crs": "EPSG:28992"}, 99, "outlines of 81"),
        ("nl-kadaster-gml/kadastralekaart_pand.gml", {"crs": "EPSG:28992"}, 22, "outlines of 18"),
        ("nl-kadaster-gml/kadastralekaart_perceel.gml", {}, 11, "EPSG:28992"),
    ],
)
def test_layers(shared_data, name, options, rows, words):
    path = shared_data / "field-files/layers" / name
    for option in options:
        with pytest.raises(InputError, match=f"--{option}"):
            read_layer(LayerKind.PARCELS, path)
    layer = read_layer(LayerKind.PARCELS, path, LayerOptions(**options))
    assert len(layer.frame) == rows
    assert layer.frame.is_valid.all() and layer.frame["id"].is_unique
    assert words in layer.description
    if "seoul" in name:
        assert layer.frame.set_index("id")["name"]["11250"] == "강동구"
