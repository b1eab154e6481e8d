import numpy as np
import pandas as pd
import pytest
import shapely
from pyproj import Geod
from shapely.geometry import shape

from landwatch_contracts.enums import Verdict
from landwatch_reports.geojson import feature_collection
from tests.reports.small_site import HOUSE, box, frame


def test_properties_are_plain_json_and_text_is_unchanged():
    text = 'قرية "강동구" \\ },{\n</script>'
    table = frame(
        [HOUSE, HOUSE],
        id=["a", "b"],
        verdict=Verdict.ILLEGAL,
        name=[text, None],
        height_m=[np.nan, np.float32(2.5)],
        registered=pd.array([True, None], "boolean"),
    )
    first, second = feature_collection(table)["features"]
    assert (first["id"], second["id"]) == ("a", "b")
    assert list(first["properties"].values()) == ["a", "illegal", text, None, True]
    assert list(second["properties"].values()) == ["b", "illegal", None, 2.5, None]


def test_rings_follow_the_right_hand_rule_and_keep_their_area():
    courtyard = HOUSE.difference(box(70, 40, 80, 50))
    for outline in (courtyard, courtyard.reverse()):
        (feature,) = feature_collection(frame([outline]))["features"]
        area_m2, _ = Geod(ellps="WGS84").geometry_area_perimeter(shape(feature["geometry"]))
        assert area_m2 == pytest.approx(275, rel=1e-3)
        assert "id" not in feature


def test_an_outline_that_touches_itself_stays_valid():
    west, south, _, _ = HOUSE.bounds
    holes = [
        [(west + x, south), (west + x + 1, south + 2), (west + x, south + 2)] for x in range(1, 18)
    ]
    pinched = [shapely.Polygon(HOUSE.exterior, [hole]) for hole in holes]
    assert all(shapely.is_valid(pinched))
    assert all(
        shape(f["geometry"]).is_valid for f in feature_collection(frame(pinched))["features"]
    )
