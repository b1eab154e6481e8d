import sqlite3
import struct

import geopandas
import pandas as pd
import pyogrio
import pytest
import shapely

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.layer import Layer
from landwatch_geo.layer_reader import LayerOptions, read_layer
from tests.geo.layer_forms import FORMS, ZONES, ogr, write_form


def read(path, kind="zones", **options):
    return read_layer(LayerKind(kind), path, LayerOptions(**options))


def assert_shapes(layer, frame):
    found = layer.frame.to_crs(frame.crs).geometry.to_numpy()
    assert shapely.hausdorff_distance(found, frame.geometry.to_numpy()).max() < 0.01


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_zones(name, tmp_path):
    path, options = write_form(name, ZONES, tmp_path)
    before = sorted(tmp_path.rglob("*"))
    layer = read(path, **options)
    for column in ("id", "name", "buildable"):
        assert layer.frame[column].tolist() == ZONES[column].tolist()
    assert_shapes(layer, ZONES)
    assert "3 rows" in layer.description
    assert "1 buildable, 2 forbidden" in layer.description
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("share", [0, 0.3, 0.8])
@pytest.mark.parametrize(
    "name", [name for name in FORMS if "CSV" not in name and "text" not in name]
)
def test_a_file_that_is_cut_short_fails_cleanly(name, share, tmp_path):
    path, options = write_form(name, ZONES, tmp_path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match="damaged"):
        read(path, **options)


@pytest.mark.parametrize("part", [".dbf", ".shx"])
def test_a_shapefile_needs_its_parts_whole(tmp_path, part):
    path = ogr("zones.shp")(ZONES, tmp_path)
    path.with_suffix(part).write_bytes(path.with_suffix(part).read_bytes()[:-12])
    with pytest.raises(InputError, match="damaged"):
        read(path)
    path.with_suffix(part).unlink()
    with pytest.raises(InputError, match=f"lacks its {part}"):
        read(path)


def test_a_shapefile_without_its_prj_asks_for_the_crs(tmp_path):
    path = ogr("zones.shp")(ZONES, tmp_path)
    assert_shapes(read(path, crs="EPSG:5186"), ZONES)
    path.with_suffix(".prj").unlink()
    with pytest.raises(InputError, match="--crs"):
        read(path)
    assert_shapes(read(path, crs="32636"), ZONES)


def test_korean_names_are_never_garbled(tmp_path):
    frame = ZONES.assign(name=["종로구", "강동구", "중구"]).rename(columns={"buildable": "건축"})
    path = ogr("zones.shp", encoding="cp949")(frame, tmp_path)
    assert read(path, buildable_column="건축").frame["name"][1] == "강동구"
    path.with_suffix(".cpg").unlink()
    with pytest.raises(InputError, match="--encoding"):
        read(path, "parcels")
    assert read(path, buildable_column="건축", encoding="cp949").frame["name"][1] == "강동구"
    with pytest.raises(InputError, match="no encoding"):
        read(path, encoding="klingon")


def test_several_layers_need_a_choice_unless_one_is_named_for_the_kind(tmp_path):
    path, _ = write_form("GeoPackage with several layers", ZONES, tmp_path)
    with pytest.raises(InputError, match="--layer, from 'roads', 'plan 2026'"):
        read(path)
    ogr("plan.gpkg", layer="Zones")(ZONES.iloc[:2], tmp_path)
    assert len(read(path).frame) == 2
    assert len(read(path, layer="roads", by_kind={"zones": {"layer": "plan 2026"}}).frame) == 3


def test_a_geopackage_with_a_stale_count_or_arcs_is_read_whole(tmp_path):
    path = ogr("zones.gpkg", spatial_index=False)(ZONES, tmp_path)
    ring = struct.pack("<BII6d", 1, 8, 3, 330e3, 34e5, 330_020, 34e5, 330e3, 34e5)
    circle = b"GP\0\1" + struct.pack("<iBII", 32636, 1, 10, 1) + ring
    for count in (2, 5):
        with sqlite3.connect(path) as database:
            database.execute("UPDATE gpkg_ogr_contents SET feature_count = ?", [count])
        assert read(path).frame["id"].tolist() == ZONES["id"].tolist()
    with database:
        database.execute("UPDATE zones SET geom = ? WHERE fid = 1", [circle])
    assert read(path).frame.to_crs(32636).area[0] == pytest.approx(314.16, 0.01)


def test_a_drawing_gives_its_closed_polylines_once(tmp_path):
    plot = ZONES.geometry[0]
    shapes = [
        plot.exterior,
        plot,
        shapely.LineString(plot.exterior.coords[:3]),
        plot.buffer(9).exterior,
    ]
    shapes = [shapely.LineString(s) if s.geom_type == "LinearRing" else s for s in shapes]
    frame = geopandas.GeoDataFrame({"Layer": ["PLOTS"] * 3 + ["FRAME"]}, geometry=shapes)
    pyogrio.write_dataframe(frame, path := tmp_path / "plan.dxf")
    with pytest.raises(InputError, match="--layer, from 'FRAME', 'PLOTS'"):
        read(path, "parcels", crs="EPSG:32636")
    with pytest.raises(InputError, match="--crs"):
        read(path, "parcels", layer="plots")
    layer = read(path, "parcels", layer="plots", crs="EPSG:32636")
    assert "1 of 4 rows" in layer.description
    assert_shapes(layer, ZONES[:1])
    with pytest.raises(InputError, match="lines that do not close"):
        read(path, layer="plots", crs="EPSG:32636", zones_are="allowed")


def test_gml_gives_the_outline_and_not_the_label_point(tmp_path):
    (path := tmp_path / "x.gml").write_text(
        "<Map xmlns:gml='http://www.opengis.net/gml'><gml:featureMember><Parcel gml:id='p1'>"
        "<outline><gml:Polygon srsName='EPSG:28992'><gml:exterior><gml:LinearRing><gml:posList>"
        "181000 456000 181020 456000 181020 456010 181000 456010 181000 456000"
        "</gml:posList></gml:LinearRing></gml:exterior></gml:Polygon></outline>"
        "<label><gml:Point srsName='EPSG:28992'><gml:pos>181005 456005</gml:pos></gml:Point>"
        "</label></Parcel></gml:featureMember></Map>"
    )
    assert read(path, "register").frame.to_crs(28992).area[0] == pytest.approx(200, 0.001)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("ID,Latitude,Longitude\nA,30.72,31.225\n", {}),
        ("id;lon;lat\nA;31,2250;30,72\n\n;;\nTotal;;\n", {}),
        ("id|Lat (°)|LNG\nA|30.72°|31.225°\n", {"crs": "EPSG:5186"}),
        ("id,خط العرض,خط الطول\nA,٣٠٫٧٢,٣١٫٢٢٥\n", {}),  # noqa: RUF001
        (
            'id,E,N\nA,"330,041.55","3,399,916.70"\n',
            {"crs": "32636", "x_column": "e", "y_column": "n"},
        ),
    ],
)
def test_a_register_of_points(tmp_path, text, options):
    (tmp_path / "x.csv").write_text(text)
    frame = read(tmp_path / "x.csv", "register", **options).frame
    assert frame["id"].tolist() == ["A"]
    assert frame.geometry[0].coords[0] == pytest.approx((31.225, 30.72), abs=1e-6)


def test_a_workbook_keeps_every_digit(tmp_path):
    cells = {"ID": [116801010010012], "X": [200_000.125], "Y": [550_000.5]}
    pd.DataFrame(cells).to_excel(tmp_path / "x.xlsx", index=False)
    frame = read(tmp_path / "x.xlsx", "register", crs="EPSG:5186").frame
    assert frame["id"][0] == "116801010010012"
    assert frame.to_crs(5186).geometry[0].coords[0] == pytest.approx(
        (200_000.125, 550_000.5), abs=1e-3
    )


def test_a_stored_layer_comes_back_the_same(tmp_path):
    layer = read(
        ogr("zones.gpkg")(
            ZONES.assign(buildable=[True, None, False], name=["A", None, None]), tmp_path
        )
    )
    again = Layer.from_bytes(layer.to_bytes())
    pd.testing.assert_frame_equal(again.frame, layer.frame)
    assert vars(again) | {"frame": None} == vars(layer) | {"frame": None}
