"""Writes many rows at once. An ORM object for each would take a minute for a large site."""

import json
from collections.abc import Sequence
from typing import Any

import shapely
from geopandas import GeoDataFrame
from sqlalchemy import JSON, Text, cast, func, inspect, literal_column, select
from sqlalchemy.dialects.postgresql import insert

from landwatch_platform.tables import Row
from landwatch_platform.work import Work

ROWS_AT_ONCE = 10_000


def plain_rows(frame: GeoDataFrame) -> list[dict[str, Any]]:
    """Without the geometry, and with None for whatever is absent."""
    table = frame.drop(columns=frame.geometry.name)
    columns = [table[name].to_numpy(object, na_value=None).tolist() for name in table]
    names = list(table)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def postgis_texts(frame: GeoDataFrame) -> list[str]:
    shapes = shapely.set_srid(frame.geometry.to_crs(4326).to_numpy(), 4326)
    return [shape.hex() for shape in shapely.to_wkb(shapes, include_srid=True)]


def upsert_rows(
    work: Work, owner: type[Row], rows: Sequence[dict[str, Any]], keep: Sequence[str] = ()
) -> None:
    """The rows have the same keys and plain JSON values. Those that exist `keep` some columns."""
    table: Any = inspect(owner, raiseerr=True).local_table
    for start in range(0, len(rows), ROWS_AT_ONCE):
        names, text = list(rows[0]), json.dumps(rows[start : start + ROWS_AT_ONCE])
        records = func.json_populate_recordset(
            literal_column(f"NULL::{table.name}"), cast(cast(text, Text), JSON)
        )
        statement = insert(table).from_select(
            names, select(records.table_valued(*names)), include_defaults=False
        )
        keys = table.primary_key.columns
        changed = {n: statement.excluded[n] for n in names if n not in keys and n not in keep}
        work.session.execute(statement.on_conflict_do_update(index_elements=keys, set_=changed))
