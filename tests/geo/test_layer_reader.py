import json

import geopandas
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.cells import numbers
from landwatch_geo.layer_reader import LayerOptions, read_layer
from landwatch_geo.rows import Request

SQUARE = "POLYGON ((31 30, 31.001 30, 31.001 30.001, 31 30.001, 31 30))"
LINE = "LINESTRING (31 30, 31.001 30)"


@pytest.fixture
def read(tmp_path):
    def read_table(kind, columns, **options):
        pd.DataFrame({"wkt": SQUARE} | columns).to_csv(tmp_path / "x.csv", index=False)
        return read_layer(LayerKind(kind), tmp_path / "x.csv", LayerOptions(**options))

    return read_table


def test_yes_and_no_in_their_usual_spellings(read):
    yes = ["TRUE", " Yes ", "y", "1", "1.0", "allowed", "نعم", "예", "Sí"]
    no = ["False", "NO", "n", "0", "0.0", "Not allowed", "لا", "아니오", "forbidden"]
    found = read("zones", {"Buildable ": [*yes, *no, "", "N/A", "NULL"]}).frame["buildable"]
    assert found.tolist() == [True] * 9 + [False] * 9 + [pd.NA] * 3


@pytest.mark.parametrize("zones_are", ["allowed", "forbidden"])
def test_zones_with_no_column_mean_what_the_flag_says(read, zones_are):
    layer = read("zones", {"id": ["a"]}, zones_are=zones_are)
    assert layer.frame["buildable"][0] == layer.elsewhere_forbidden == (zones_are == "allowed")
    assert (
        layer.version != read("zones", {"id": ["a"], "buildable": [zones_are != "allowed"]}).version
    )


def test_each_asset_has_its_own_distance(read):
    columns = {
        "wkt": [LINE, "POINT (31 30)", LINE, SQUARE],
        "Buffer (m)": ["25", "7,5", "30 m", ""],
    }
    assert read("assets", columns).frame["buffer_m"].tolist() == [25, 7.5, 30, 0]
    assert read("assets", columns, buffer_m=9).frame["buffer_m"].tolist() == [25, 7.5, 30, 9]


@pytest.mark.parametrize(
    ("kind", "columns", "options", "message"),
    [
        ("zones", {"use": ["farm"]}, {}, "'use'.*--zones-are"),
        ("zones", {"buildable": [""]}, {}, "--zones-are"),
        ("zones", {"buildable": ["yes", "maybe"]}, {}, "'maybe' in row 3"),
        ("zones", {"buildable": ["-1"]}, {}, "neither yes nor no"),
        ("zones", {"buildable": ["yes", "no"]}, {"zones_are": "forbidden"}, "contradict"),
        ("zones", {"ok": ["yes"]}, {"buildable_column": "okay"}, "no column 'okay'.*'ok'"),
        ("zones", {"wkt": ["POINT (31 30)"], "buildable": ["no"]}, {}, "no shapes"),
        ("assets", {"wkt": [LINE]}, {}, "--buffer"),
        ("assets", {"buffer_m": ["1,000"]}, {}, "thousands or decimals"),
        ("assets", {"buffer_m": ["50 ft"]}, {}, "not a number"),
        ("assets", {"buffer_m": ["-5"]}, {}, "distance of -5"),
        ("register", {"wkt": [SQUARE, SQUARE[:30]]}, {}, "row 3.*not whole WKT"),
        ("register", {"wkt": ["POINT (330000 3400000)"]}, {}, "--crs"),
        ("register", {"wkt": ["POINT (37.5 127)"]}, {}, "longitude or easting first"),
        ("register", {"wkt": ["POINT (NaN 5)"]}, {}, "not numbers"),
        ("register", {"id": ["a"]}, {"geometry_column": "outline"}, "--geometry-column"),
    ],
)
def test_what_would_need_a_guess_is_refused(read, kind, columns, options, message):
    with pytest.raises(InputError, match=rf"x\.csv .*{message}"):
        read(kind, columns, **options)


def test_odd_rows_are_mended_or_left_out_and_all_are_counted(read):
    shapes = [
        SQUARE,
        "POLYGON Z ((31 30 5, 31.001 30 5, 31 30.001 5, 31 30 5))",
        "POLYGON ((31 30, 31.001 30.001, 31.001 30, 31 30.001, 31 30))",
        SQUARE.replace("POLYGON (", "LINESTRING ")[:-1],
        "POLYGON EMPTY",
        "",
        LINE,
        "POLYGON ((31 30, 31.001 30, 31.002 30, 31 30))",
    ]
    layer = read("register", {"wkt": shapes, "id": ["a", "a", "", "b", "c", "d", "e", "f"]})
    assert layer.frame["id"].tolist() == ["a", "a (row 3)", "row 4", "b"]
    assert shapely.area(layer.frame.geometry.array) * 1e6 == pytest.approx([1, 0.5, 0.5, 1])
    assert layer.frame.is_valid.all() and not layer.frame.has_z.any()
    for words in (
        "4 of 8 rows",
        "2 rows with no geometry: 6, 7",
        "heights of 1 row",
        "1 duplicate id",
        "1 row of lines that do not close: 8",
        "1 row with no area: 9",
        "invalid geometry of 2",
    ):
        assert words in layer.description


@pytest.mark.parametrize(
    ("crs", "point", "degrees"),
    [
        ("EPSG:5186", "210000 550000", (127.11316, 37.54946)),
        ("EPSG:22992", "615000 900000", (31.00167, 30.81201)),
    ],
)
def test_national_grids_land_in_the_right_place(read, crs, point, degrees):
    layer = read("register", {"wkt": [f"POINT ({point})"]}, crs=crs)
    assert layer.frame.geometry[0].coords[0] == pytest.approx(degrees, abs=1e-5)


def test_a_long_edge_stays_straight(read):
    square = shapely.box(400_000, 7_700_000, 420_000, 7_720_000)
    layer = read("boundary", {"wkt": [square.wkt]}, crs="EPSG:25833")
    back = geopandas.GeoSeries(layer.frame.geometry.array.segmentize(0.0005)).to_crs(25833)[0]
    assert shapely.hausdorff_distance(back, square) < 0.01


@pytest.mark.parametrize("ids", [[7, 9], ["way/7", "way/9"]])
def test_geojson_ids_and_coordinates_in_metres(tmp_path, ids):
    point = {"type": "Point", "coordinates": [210_000, 550_000]}
    features = [{"type": "Feature", "id": i, "properties": {}, "geometry": point} for i in ids]
    (path := tmp_path / "x.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    with pytest.raises(InputError, match="--crs"):
        read_layer(LayerKind.REGISTER, path)
    frame = read_layer(LayerKind.REGISTER, path, LayerOptions(crs="EPSG:5186")).frame
    assert frame["id"].tolist() == list(map(str, ids))
    assert frame.geometry.x[0] == pytest.approx(127.11316)


@pytest.mark.parametrize(
    "limit", ["LAYER_ROWS", "LAYER_BYTES", "LAYER_VERTICES", "FEATURE_VERTICES"]
)
def test_each_limit_holds(read, monkeypatch, limit):
    monkeypatch.setattr(f"landwatch_geo.limits.{limit}", 1)
    with pytest.raises(InputError, match="the limit"):
        read("register", {"id": ["a", "b"]})


@given(
    st.lists(st.floats(-1e7, 1e7), min_size=1, max_size=4),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_numbers_in_any_locale(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    request = Request(LayerKind.ASSETS, "x.csv", LayerOptions())
    assert numbers(pd.Series(cells), request).tolist() == pytest.approx(values, abs=0.0051)


def test_ids_lose_a_spreadsheets_decimals_but_not_their_own(read):
    assert read("parcels", {"id": ["101.0", "102.0"]}).frame["id"].tolist() == ["101", "102"]
    assert read("parcels", {"id": ["101.0", "101.1"]}).frame["id"].tolist() == ["101.0", "101.1"]
