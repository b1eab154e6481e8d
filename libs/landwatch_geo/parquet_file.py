"""Layers in GeoParquet, which the GDAL in pyogrio's wheels cannot read."""

import json
from pathlib import Path

import geopandas
import pyarrow.parquet

from landwatch_geo.rows import Request, Rows


def read_parquet(path: Path, request: Request) -> Rows:
    metadata = pyarrow.parquet.read_metadata(path)
    request.check_row_count(metadata.num_rows)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    request.check_bytes(sum(group.total_byte_size for group in groups))
    geometry = json.loads((metadata.metadata or {}).get(b"geo", b"{}")).get("primary_column")
    if not geometry:
        raise request.error("is Parquet without geometry. Save it as GeoParquet.")
    columns = [name for name in metadata.schema.to_arrow_schema().names if name != geometry]
    frame = geopandas.read_parquet(path, columns=[*request.wanted(columns), geometry])
    if any(frame.index.names):  # pandas stores an index, often the id, apart from the columns.
        frame = frame.reset_index()
    return Rows.of(frame, request, columns)
