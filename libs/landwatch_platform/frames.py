"""Frames in the bucket, as GeoParquet."""

import io

import geopandas
from geopandas import GeoDataFrame

from landwatch_platform.store import Store


def put_frame(store: Store, key: str, frame: GeoDataFrame) -> None:
    buffer = io.BytesIO()
    frame.to_parquet(buffer, index=False)
    store.put(key, buffer.getvalue())


def get_frame(store: Store, key: str) -> GeoDataFrame:
    return geopandas.read_parquet(io.BytesIO(store.get(key)))
