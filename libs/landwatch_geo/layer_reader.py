"""Reading a layer from any of the files that authorities keep them in."""

import hashlib
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import shapely

from landwatch_contracts.enums import LayerKind
from landwatch_geo import cells, limits
from landwatch_geo.crs import WGS84
from landwatch_geo.layer import Layer
from landwatch_geo.layer_file import read_rows
from landwatch_geo.layer_shapes import clean_shapes
from landwatch_geo.options import LayerOptions
from landwatch_geo.rows import Request, Rows, counted, listed

__all__ = ["LayerOptions", "read_layer"]


def read_layer(kind: LayerKind, path: Path, options: LayerOptions | None = None) -> Layer:
    """From a file, a zip or a folder. Raises `InputError` for whatever would need a guess."""
    request = Request(kind, path.name, (options or LayerOptions()).for_kind(kind))
    rows = read_rows(path, request)
    found = len(rows.shapes) + rows.left_out
    request.check_row_count(found)
    clean_shapes(rows, request)
    names = _column(rows, "name", request)
    columns = {
        "id": _ids(rows, request),
        "name": None if names is None else _objects(cells.texts(names)),
    }
    if kind is LayerKind.ZONES:
        columns["buildable"] = _buildable(rows, request)
    if kind is LayerKind.ASSETS:
        columns["buffer_m"] = _buffers(rows, request)
    values = pd.DataFrame(columns, rows.values.index).reset_index(drop=True)
    frame = geopandas.GeoDataFrame(
        values, geometry=geopandas.array.GeometryArray(rows.shapes, WGS84)
    )
    elsewhere = kind is LayerKind.ZONES and request.options.zones_are == "allowed"
    share = counted(found, "row") if len(frame) == found else f"{len(frame):,} of {found:,} rows"
    description = " ".join([f"{path.name}: {kind}, {share}.", *rows.notes])
    return Layer(kind, _version(frame, elsewhere), path.name, frame, elsewhere, description)


def _column(rows: Rows, role: str, request: Request) -> pd.Series | None:
    """The likeliest column for a role that has any values."""
    candidates = request.columns_for(role, list(rows.values))
    if (named := getattr(request.options, f"{role}_column")) and not candidates:
        raise request.error(
            f"has no column {named!r}. Give --{role}-column one of {listed(rows.columns, 40)}."
        )
    filled = [
        rows.values[name] for name in candidates if cells.texts(rows.values[name]).notna().any()
    ]
    if role == "id" and len(filled) > 1:  # A `code` may be a class that many rows share.
        filled.sort(key=lambda column: 2 * column.nunique() < len(column))
    return filled[0] if filled else None


def _objects(text: pd.Series) -> pd.Series:
    return pd.Series(text.to_numpy(object, na_value=None), text.index, object)


def _ids(rows: Rows, request: Request) -> pd.Series:
    """Unique text. The row's number stands in for a missing id, and sets a repeated one apart."""
    numbers = pd.Series(rows.values.index, rows.values.index).astype("string")
    column = _column(rows, "id", request)
    if column is None:
        rows.notes.append("Ids are the rows' numbers.")
        return numbers.astype(str)
    ids = cells.texts(column)
    if ids.dropna().str.fullmatch(r"\d+\.0+").all():  # Whole numbers that passed through floats.
        ids = ids.str.replace(r"\.0+$", "", regex=True)
    rows.notes.append(f"Ids from {column.name!r}.")
    if missing := int(ids.isna().sum()):
        rows.notes.append(f"Numbered {counted(missing, 'row')} with no id.")
        ids = ids.fillna("row " + numbers)
    if (repeated := ids.duplicated()).any():
        rows.notes.append(
            f"Added the row's number to {counted(int(repeated.sum()), 'duplicate id')}."
        )
    while repeated.any():
        ids = ids.mask(repeated, ids + " (row " + numbers + ")")
        repeated = ids.duplicated()
    return ids.astype(str)


def _buildable(rows: Rows, request: Request) -> pd.Series:
    zones_are, column = request.options.zones_are, _column(rows, "buildable", request)
    answers = None if column is None else cells.answers(column, request)
    if answers is None or answers.isna().all():
        if not zones_are:
            raise request.error(
                f"does not say where building is allowed: no `buildable` values are among its "
                f"columns ({listed(rows.columns)}). Give --zones-are allowed (all other ground is "
                "forbidden), --zones-are forbidden, or --buildable-column."
            )
        answers = pd.Series(zones_are == "allowed", rows.values.index, "boolean")
        rows.notes.append(f"Building is {zones_are} in every zone.")
    elif zones_are and (answers != (zones_are == "allowed")).any():
        raise request.error(
            f"has values in {answers.name!r} that contradict --zones-are {zones_are}. "
            "Leave the flag out."
        )
    else:
        rows.notes.append(
            f"By {answers.name!r}: {answers.sum():,} buildable, {(~answers).sum():,} forbidden, "
            f"{answers.isna().sum():,} with no value."
        )
    rows.notes.append(f"Other ground is {'' if zones_are == 'allowed' else 'not '}forbidden.")
    return answers


def _buffers(rows: Rows, request: Request) -> pd.Series:
    """Each asset's own distance, or else `--buffer`. A polygon may do with neither."""
    column, default = _column(rows, "buffer", request), request.options.buffer_m
    metres = (
        pd.Series(np.nan, rows.values.index) if column is None else cells.numbers(column, request)
    )
    unknown = metres.isna().to_numpy()
    if default is None and (thin := unknown & (shapely.get_dimensions(rows.shapes) < 2)).any():
        raise request.error(
            f"gives no distance for the points or lines in rows {listed(metres.index[thin])}. "
            "Add a `buffer_m` column, name one with --buffer-column, or give --buffer METRES."
        )
    metres = metres.fillna(default or 0.0)
    for row, value in metres[~metres.between(0, limits.BUFFER_M)].head(1).items():
        raise request.error(
            f"has a distance of {value:g} in row {row}. Give 0 to {limits.BUFFER_M:,} metres."
        )
    if column is not None:
        rows.notes.append(
            f"Distances from {column.name!r}: {metres.min():g} to {metres.max():g} m."
        )
    if unknown.any():
        rows.notes.append(
            f"Kept {default or 0:g} m from {counted(int(unknown.sum()), 'asset')} with no distance."
        )
    return metres


def _version(frame: geopandas.GeoDataFrame, elsewhere_forbidden: bool) -> str:
    """A hash of what was read, so that the same file with other options is another version."""
    shapes = frame.geometry.array
    digest = hashlib.sha256(bytes([elsewhere_forbidden]))
    for part in (shapely.get_coordinates, shapely.get_num_coordinates, shapely.get_type_id):
        digest.update(part(shapes).tobytes())
    for name in frame.columns.drop("geometry"):
        digest.update("\0".join(frame[name].astype("string").fillna("").tolist()).encode())
    return digest.hexdigest()[:12]
