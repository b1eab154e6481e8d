import sqlite3

import pytest

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.layer_process import read_layer_capped
from landwatch_geo.layer_reader import LayerOptions, read_layer
from tests.geo.layer_forms import ZONES, ogr


def test_the_layer_and_the_refusals_are_the_same(tmp_path):
    path = ogr("مناطق.gpkg")(ZONES, tmp_path)
    found = read_layer_capped(LayerKind.ZONES, path, LayerOptions())
    direct = read_layer(LayerKind.ZONES, path)
    assert found.frame.equals(direct.frame)
    assert (found.version, found.description) == (direct.version, direct.description)
    with pytest.raises(InputError, match=r"مناطق\.gpkg has no column 'x'"):
        read_layer_capped(LayerKind.ZONES, path, LayerOptions(id_column="x"))


def test_an_endless_view_is_stopped(tmp_path, monkeypatch):
    path = ogr("zones.gpkg", spatial_index=False)(ZONES, tmp_path)
    with sqlite3.connect(path) as database:
        database.executescript(
            "ALTER TABLE zones RENAME TO stored; DELETE FROM gpkg_ogr_contents;"
            "CREATE VIEW zones AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) "
            "SELECT stored.* FROM n, stored"
        )
    monkeypatch.setattr("landwatch_geo.limits.LAYER_SECONDS", 2)
    with pytest.raises(InputError, match="within 2 s"):
        read_layer_capped(LayerKind.ZONES, path, LayerOptions())
