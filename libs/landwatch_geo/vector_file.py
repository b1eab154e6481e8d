"""The layer formats that GDAL reads, each with the settings that it needs to be read right."""

import codecs
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np
import pandas as pd
import pyogrio
import shapely

from landwatch_geo.rows import Request, Rows, listed
from landwatch_geo.table_file import TITLE_ROWS, header_row, no_geometry, table_rows

GML_OPTIONS = {"WRITE_GFS": "NO", "DOWNLOAD_SCHEMA": "NO"}
SETTINGS = {
    "GML_PARSER": "EXPAT",  # It loads no outside entities.
    "GML_SKIP_RESOLVE_ELEMS": "ALL",
    "GML_DOWNLOAD_SCHEMA": "NO",
    "GML_FETCH_ALL_GEOMETRIES": "YES",  # Or a label's point takes the place of the outline.
    "GML_FIELDTYPES": "ALWAYS_STRING",  # Or an id loses its leading zeros.
    "OGR_GEOJSON_MAX_OBJ_SIZE": "1300",  # MB by its own estimate, for a million vertices.
    "LIBKML_ID_FIELD": "placemark_id",  # Or it hides a column named `id`.
    "LIBKML_READ_GROUND_OVERLAY": "NO",  # Or a picture's frame becomes a zone.
}
BYTES_AS_TEXT = "ISO-8859-1"


def read_geojson(path: Path, request: Request) -> Rows:
    # Opening a GeoJSON parses all of it, so it is not opened first to ask for its columns.
    frame = _read(path, request, ARRAY_AS_STRING="YES", DATE_AS_STRING="YES")
    if "id" not in frame and (frame.index != np.arange(len(frame))).any():
        frame["id"] = frame.index  # GDAL takes a Feature's numeric id for its own.
    return Rows.of(frame, request)


def read_dataset(path: Path, request: Request, **options: Any) -> Rows:
    """One layer of a GeoPackage, FlatGeobuf or GML."""
    names = [name for name, geometry in pyogrio.list_layers(path) if geometry]
    if not names:
        raise request.error("has no layer with geometries, or is damaged. Export it again.")
    layer = names[request.choose_layer(names)]
    info = pyogrio.read_info(path, layer=layer, **options)
    request.check_row_count(info["features"])
    columns = info["fields"].tolist()
    options |= {"layer": layer, "columns": request.wanted(columns)}
    # Without a filter, GDAL trusts a GeoPackage's stored count, and a stale one repeats rows.
    fast = {"use_arrow": True, "where": "1 = 1"} if info["driver"] == "GPKG" else {}
    try:
        frame = _read(path, request, **fast, **options)
    except NotImplementedError:  # Arcs, which only the slower way turns into lines.
        frame = _read(path, request, **options)
    if (key := info["fid_column"]) and key not in columns:
        frame[key] = frame.index
        columns.append(key)
    rows = Rows.of(frame, request, columns)
    rows.notes += [f"Layer {layer!r} of {len(names)}."] if len(names) > 1 else []
    return rows


def read_gml(path: Path, request: Request) -> Rows:
    with path.open("rb") as stream:  # GDAL would give what it read before the fault.
        expat.ParserCreate().ParseFile(stream)
    return read_dataset(path, request, **GML_OPTIONS)


def read_shapefile(path: Path, request: Request) -> Rows:
    """The text is in `--encoding`, or else in the `.cpg` file's, or else in UTF-8.

    The code page in the `.dbf` is not used, since most programs write the same one for any text.
    """
    for part in (".shx", ".dbf"):
        if not path.with_suffix(part).exists():
            raise request.error(f"lacks its {part} file. Keep a Shapefile's parts together.")
    with path.open("rb") as stream:  # GDAL would give the lost rows with no geometry.
        if int.from_bytes(stream.read(28)[24:]) * 2 > path.stat().st_size:
            raise EOFError
    declared = path.with_suffix(".cpg").exists() and pyogrio.read_info(path)["encoding"] == "UTF-8"
    decoder = codecs.getincrementaldecoder(request.options.encoding or "utf-8")
    raw = None if declared and not request.options.encoding else BYTES_AS_TEXT

    def decode(text: str) -> str:
        # A field of fixed width may end in half a character, which this leaves off.
        return decoder().decode(text.encode(raw)) if raw and not text.isascii() else text

    columns = {decode(name): name for name in pyogrio.read_info(path, encoding=raw)["fields"]}
    wanted = request.wanted(list(columns))
    frame = _read(path, request, encoding=raw, columns=[columns[name] for name in wanted])
    for name in wanted:
        cells = frame.pop(columns[name])
        is_text = pd.api.types.infer_dtype(cells) == "string"
        frame[name] = cells.map(decode, na_action="ignore") if is_text else cells
    return Rows.of(frame, request, list(columns))


def read_kml(path: Path, request: Request) -> Rows:
    """Every folder, unless one is asked for. Each row's is in the column `folder`."""
    names = pyogrio.list_layers(path)[:, 0].tolist()
    chosen = [request.choose_layer(names)] if request.options.layer else range(len(names))
    frames = [_read(path, request, layer=i).assign(folder=names[i]) for i in chosen]
    if not (frames := [frame for frame in frames if len(frame)]):
        raise request.error("has no placemarks. If it links to other files, give those.")
    frame = pd.concat(
        [frame.dropna(axis=1, how="all").assign(geometry=frame.geometry) for frame in frames]
    )
    rows = Rows.of(frame, request)
    rows.notes.append(f"Folders: {listed(frame['folder'].unique().tolist())}.")
    return rows


def read_dxf(path: Path, request: Request) -> Rows:
    """Closed polylines become polygons. Texts, dimensions and the printed sheet are not ground."""
    frame = _read(path, request, encoding=request.options.encoding)
    rows = Rows.of(frame, request)
    drawn = frame["SubClasses"].fillna("").str.contains("Text|Dimension|Leader|Attribute")
    ground = (~drawn & (frame["PaperSpace"] != 1)).to_numpy()
    rows.keep(ground, "of text, dimensions or paper space")
    layers = frame["Layer"].to_numpy()[ground]
    names = sorted(set(layers))
    if names and not (request.options.layer is None and "Layer" in rows.values):
        name = names[request.choose_layer(names)]
        rows.keep(layers == name, f"on layers other than {name!r}")
    closed = shapely.is_closed(rows.shapes) & (shapely.get_num_points(rows.shapes) > 3)
    rows.shapes[closed] = [shapely.Polygon(ring.coords) for ring in rows.shapes[closed]]
    same = shapely.to_wkt(shapely.normalize(shapely.force_2d(rows.shapes)), rounding_precision=6)
    rows.keep(
        ~pd.Series(same).duplicated().to_numpy(), "drawn twice, as a hatch and its outline are"
    )
    return rows


def read_workbook(path: Path, request: Request) -> Rows:
    sheets, first_row = {}, None
    for name in pyogrio.list_layers(path)[:, 0]:
        grid = _read(path, request, layer=name, HEADERS="DISABLE", FIELD_TYPES="STRING")
        first_row = first_row or grid.head(1).stack().dropna().tolist()
        if (header := header_row(grid.head(TITLE_ROWS).to_numpy(), request)) is not None:
            sheets[name] = grid.iloc[header:]
    if not sheets:
        raise no_geometry(first_row or [], request)
    name = list(sheets)[request.choose_layer(list(sheets))]
    rows = table_rows(sheets[name], request)
    rows.notes.insert(0, f"Sheet {name!r}.")
    return rows


def _read(path: Path, request: Request, **options: Any) -> pd.DataFrame:
    """Indexed by GDAL's feature ids."""
    frame = pyogrio.read_dataframe(
        path, fid_as_index=True, on_invalid="fix", datetime_as_string=True, **options
    )
    request.check_row_count(len(frame))
    return frame
