"""Findings or footprints as one file for a GIS or a spreadsheet, with users' text kept as text."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import shapely
from geopandas import GeoDataFrame

from landwatch_contracts.export_format import ExportFormat
from landwatch_reports.geojson import DEGREE_DECIMALS, geojson_text
from landwatch_reports.palette import VERDICT_COLOURS
from landwatch_reports.words import KINDS

_FORMULA = re.compile(r"^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])")  # noqa: RUF001
"""What a spreadsheet would evaluate. East Asian ones take the full-width signs too."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_COLUMN_TYPES = {
    "area_m2": "float64",
    "confidence": "float64",
    "added_height_m": "float64",
    "added_floors": "Int32",
    "registered": "boolean",
}
"""Any other column is text. A column keeps its type when it happens to hold no value."""


def write_export(frame: GeoDataFrame, export_format: ExportFormat, path: Path) -> None:
    """In WGS 84. The frame has an `id`, and the file's stem names its layer."""
    table = frame.drop(columns=frame.geometry.name)
    table = table.astype({name: _COLUMN_TYPES.get(name, "string") for name in table})
    _WRITERS[export_format](GeoDataFrame(table, geometry=frame.geometry.to_crs(4326)), path)


def _write_geojson(frame: GeoDataFrame, path: Path) -> None:
    path.write_text(geojson_text(frame), "utf-8")


def _write_geopackage(frame: GeoDataFrame, path: Path) -> None:
    # Version 1.2, because a GIS on a GDAL older than 3.7 warns about later ones.
    frame.to_file(path, driver="GPKG", index=False, promote_to_multi=True, VERSION="1.2")


def _write_csv(frame: GeoDataFrame, path: Path) -> None:
    """Excel reads UTF-8 only after a byte order mark. GDAL and QGIS find the `WKT` column."""
    shapes = frame.geometry.to_numpy()
    table, points = frame.drop(columns=frame.geometry.name), shapely.point_on_surface(shapes)
    for name in table.select_dtypes("string"):
        table[name] = table[name].map(lambda text: _FORMULA.sub("'", text), na_action="ignore")
    table.assign(
        latitude=shapely.get_y(points).round(7),
        longitude=shapely.get_x(points).round(7),
        WKT=shapely.to_wkt(shapes, rounding_precision=DEGREE_DECIMALS),
    ).to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n")


def _write_kml(frame: GeoDataFrame, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_NOT_XML.sub(" ", part) for part in _kml(frame, path.stem))


def _kml(frame: GeoDataFrame, layer: str) -> Iterator[str]:
    """GDAL's writers cannot share styles, and take far longer."""
    table = frame.drop(columns=frame.geometry.name)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<kml xmlns="http://www.opengis.net/kml/2.2">\n'
    yield f"<Document><name>{escape(layer)}</name>\n"
    for style, colour in (*VERDICT_COLOURS.items(), ("plain", "#ffe828")):
        bgr = bytes.fromhex(colour[1:])[::-1].hex()
        yield (
            f'<Style id="{style}"><LineStyle><color>ff{bgr}</color><width>2</width></LineStyle>'
            f"<PolyStyle><color>50{bgr}</color></PolyStyle></Style>\n"
        )
    yield '<Schema name="fields" id="fields">'
    for name in table:
        kind = {"float64": "double", "Int32": "int"}.get(_COLUMN_TYPES.get(name, ""), "string")
        yield f'<SimpleField name={quoteattr(name)} type="{kind}"/>'
    yield "</Schema>\n"
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    for row, shape in zip(rows, shapely.orient_polygons(frame.geometry.to_numpy()), strict=True):
        # Google Earth shows a value as HTML, so angle brackets become their look-alikes.
        fields = "".join(
            f'<SimpleData name="{name}">{escape(str(value).translate(_ANGLES))}</SimpleData>'
            for name, value in row.items()
            if value is not None
        )
        yield (
            f"<Placemark id={quoteattr(row['id'])}>"
            f"<name>{KINDS.get(row.get('kind'), 'Building')}</name>"
            f"<styleUrl>#{row.get('verdict', 'plain')}</styleUrl><ExtendedData>"
            f'<SchemaData schemaUrl="#fields">{fields}</SchemaData></ExtendedData>'
            f"{_kml_geometry(shape)}</Placemark>\n"
        )
    yield "</Document></kml>\n"


def _kml_geometry(shape: shapely.Geometry) -> str:
    if hasattr(shape, "geoms"):
        return f"<MultiGeometry>{''.join(map(_kml_geometry, shape.geoms))}</MultiGeometry>"
    if isinstance(shape, shapely.Polygon):
        rings = [("outer", shape.exterior), *(("inner", ring) for ring in shape.interiors)]
        inside = "".join(f"<{s}BoundaryIs>{_kml_geometry(r)}</{s}BoundaryIs>" for s, r in rings)
        return f"<Polygon>{inside}</Polygon>"
    points = " ".join(f"{x:.8f},{y:.8f}" for x, y in shapely.get_coordinates(shape).tolist())
    return f"<{shape.geom_type}><coordinates>{points}</coordinates></{shape.geom_type}>"


_ANGLES = str.maketrans("<>", "\u2039\u203a")
_WRITERS: dict[ExportFormat, Callable[[GeoDataFrame, Path], None]] = {
    ExportFormat.GEOPACKAGE: _write_geopackage,
    ExportFormat.GEOJSON: _write_geojson,
    ExportFormat.KML: _write_kml,
    ExportFormat.CSV: _write_csv,
}
