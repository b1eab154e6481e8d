"""Frames as RFC 7946 GeoJSON, the same in files, the API and webhooks."""

import json
from typing import Any

import numpy as np
import shapely
from geopandas import GeoDataFrame

DEGREE_DECIMALS = 8
"""About a millimetre, so that the area of the smallest finding survives the rounding."""


def feature_collection(frame: GeoDataFrame) -> dict[str, Any]:
    """In WGS 84, with the `id` column, if there is one, as each Feature's id. NaN becomes null."""
    collection: dict[str, Any] = json.loads(geojson_text(frame))
    return collection


def geojson_text(frame: GeoDataFrame) -> str:
    """`feature_collection` as text, one feature a line."""
    features = ",\n".join(_features(frame)) if len(frame) else ""
    return f'{{"type": "FeatureCollection", "features": [\n{features}\n]}}\n'


def _features(frame: GeoDataFrame) -> list[str]:
    shapes = frame.geometry.to_crs(4326).to_numpy()
    shapes = shapely.transform(shapes, lambda points: np.round(points, DEGREE_DECIMALS))
    # An outline that touches itself on the grid may cross itself once it is projected.
    broken = ~shapely.is_valid(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    geometries = shapely.to_geojson(shapely.orient_polygons(shapes))

    table = frame.drop(columns=frame.geometry.name)
    rows = table.to_json(
        orient="records", double_precision=4, date_format="iso", default_handler=str
    )
    features = []
    for row, geometry in zip(json.loads(rows) or [{}] * len(frame), geometries, strict=True):
        head = {"type": "Feature"} | ({"id": row["id"]} if "id" in row else {})
        text = json.dumps(head | {"properties": row})
        features.append(f'{text[:-1]}, "geometry": {geometry or "null"}}}')
    return features
