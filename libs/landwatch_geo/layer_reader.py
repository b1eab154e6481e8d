"""Reading a layer from any of the files that authorities keep them in."""

import hashlib
from pathlib import Path

import geopandas
import pandas as pd

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.layer import Layer
from landwatch_geo.options import LayerOptions

__all__ = ["LayerOptions", "read_layer"]


def read_layer(kind: LayerKind, path: Path, options: LayerOptions | None = None) -> Layer:
    options = options or LayerOptions()
    rows = geopandas.read_file(path).to_crs(4326).rename(columns=str.lower)
    frame = geopandas.GeoDataFrame(geometry=rows.geometry.force_2d().make_valid())
    frame["id"] = rows.get("id", pd.Series(rows.index + 1)).astype(str)
    frame["name"] = rows.get("name")
    if kind == LayerKind.ZONES:
        if "buildable" in rows:
            frame["buildable"] = (
                rows["buildable"]
                .astype(str)
                .str.lower()
                .isin(["true", "1", "yes"])
                .astype("boolean")
            )
        elif options.zones_are:
            frame["buildable"] = pd.array([options.zones_are == "allowed"] * len(rows), "boolean")
        else:
            raise InputError(f"{path.name} has no buildable column. Give --zones-are.")
    if kind == LayerKind.ASSETS:
        frame["buffer_m"] = rows.get("buffer_m", options.buffer_m or 0.0)
    version = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    elsewhere = kind == LayerKind.ZONES and options.zones_are == "allowed"
    return Layer(kind, version, path.name, frame, elsewhere, f"{path.name}: {len(frame)} rows.")
