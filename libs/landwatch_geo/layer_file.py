"""From a layer's file, zip or folder to its rows, by the one driver that its name promises."""

import csv
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.parsers.expat import ExpatError

import pyarrow
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import CRSError
from shapely.errors import ShapelyError

from landwatch_contracts.errors import InputError
from landwatch_geo import limits, vector_file
from landwatch_geo.archive import check_archive, is_hidden, unpack
from landwatch_geo.crs import crs_beside
from landwatch_geo.file_names import layer_sidecars
from landwatch_geo.parquet_file import read_parquet
from landwatch_geo.rows import Request, Rows
from landwatch_geo.table_file import read_csv
from landwatch_geo.vector_guard import driver_of, no_network

Reader = Callable[[Path, Request], Rows]

MAPS: dict[str, tuple[Reader, tuple[str, ...]]] = {
    ".gpkg": (vector_file.read_dataset, ("GPKG",)),
    ".fgb": (vector_file.read_dataset, ("FlatGeobuf",)),
    ".geojson": (vector_file.read_geojson, ("GeoJSON", "GeoJSONSeq", "ESRIJSON")),
    ".shp": (vector_file.read_shapefile, ("ESRI Shapefile",)),
    ".kml": (vector_file.read_kml, ("LIBKML", "KML")),
    ".kmz": (vector_file.read_kml, ("LIBKML",)),
    ".gml": (vector_file.read_gml, ("GML",)),
    ".dxf": (vector_file.read_dxf, ("DXF",)),
    ".parquet": (read_parquet, ()),
    ".geoparquet": (read_parquet, ()),
}
TABLES: dict[str, tuple[Reader, tuple[str, ...]]] = {
    ".xlsx": (vector_file.read_workbook, ("XLSX",)),
    ".ods": (vector_file.read_workbook, ("ODS",)),
    ".csv": (read_csv, ()),
    ".tsv": (read_csv, ()),
}
OTHER_NAMES = {".json": MAPS[".geojson"], ".xml": MAPS[".gml"], ".txt": TABLES[".csv"]}
"""In a zip these are more often notes, so they count only if there is nothing else."""
FORMATS = MAPS | TABLES | OTHER_NAMES
"""For each suffix, its reader and the GDAL drivers that may see it."""
ZIPPED = (".kmz", ".xlsx", ".ods")
DAMAGE = (
    OSError,
    ValueError,
    KeyError,
    csv.Error,
    ExpatError,
    DataSourceError,
    DataLayerError,
    CRSError,
    ShapelyError,
    pyarrow.ArrowException,
    EOFError,
)
ACCEPTED = "GeoPackage, GeoJSON, Shapefile, KML, KMZ, GML, DXF, GeoParquet, CSV or xlsx"

# GDAL warns of what is repaired and counted later, such as rings that are not closed.
warnings.filterwarnings("ignore", module=r"pyogrio\.")


def read_rows(path: Path, request: Request) -> Rows:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    _check_encoding(request)
    with TemporaryDirectory(prefix="landwatch-") as folder:
        if path.suffix.lower() == ".zip":
            path = unpack(path, Path(folder), limits.LAYER_BYTES)
        if path.is_dir():
            path, request = _choose_file(path, request)
        if path.suffix.lower() not in FORMATS:
            raise request.error(f"is not a kind of file that holds a layer. Give {ACCEPTED}.")
        request.check_bytes(path.stat().st_size)
        if path.suffix.lower() in ZIPPED:
            check_archive(path, limits.LAYER_BYTES)
        rows = _read(_isolate(path, Path(folder)), request)
        rows.crs = rows.crs or crs_beside(path)
        return rows


def _check_encoding(request: Request) -> None:
    try:
        "".encode(request.options.encoding or "utf-8")
    except LookupError as error:
        raise request.error(
            f"cannot be read as {request.options.encoding!r}, which is no encoding. "
            "Give --encoding a name such as cp949, cp1256 or utf-8."
        ) from error


def _choose_file(folder: Path, request: Request) -> tuple[Path, Request]:
    files = [
        p for p in sorted(folder.rglob("*")) if p.is_file() and not is_hidden(p.relative_to(folder))
    ]
    for suffixes in (MAPS, TABLES, OTHER_NAMES):
        if found := [file for file in files if file.suffix.lower() in suffixes]:
            break
    else:
        raise request.error(f"holds no layer. Put {ACCEPTED} in it.")
    names = [file.stem for file in found]
    if len(set(names)) < len(names):
        names = [file.relative_to(folder).as_posix() for file in found]
    file = found[request.choose_layer(names)]
    options = (
        request.options.model_copy(update={"layer": None}) if len(found) > 1 else request.options
    )
    return file, replace(request, name=f"{file.name} in {request.name}", options=options)


def _isolate(path: Path, folder: Path) -> Path:
    """Links under plain names, so that GDAL neither reads nor writes anything else beside it."""
    for part in (path, *layer_sidecars(path)):
        link = folder / f"layer{part.suffix.lower()}"
        if not link.exists():
            link.symlink_to(part.absolute())
    return folder / f"layer{path.suffix.lower()}"


def _read(path: Path, request: Request) -> Rows:
    reader, drivers = FORMATS[path.suffix]
    damaged = request.error(
        f"is damaged, cut short, or not the {path.suffix} file that its name says. Export it again."
    )
    pyogrio.set_gdal_config_options(vector_file.SETTINGS)
    try:
        with no_network():
            if drivers and driver_of(path) not in drivers:
                raise damaged
            return reader(path, request)
    except UnicodeError as error:
        if path.suffix not in (".shp", ".dxf", ".csv", ".tsv", ".txt"):
            raise request.error("has text that is not UTF-8. Export it again as UTF-8.") from error
        raise request.error(
            f"has text that is not {request.options.encoding or 'UTF-8'}. Name its encoding with "
            "--encoding, such as cp949 for Korean, cp1256 for Arabic, cp1252 or utf-16."
        ) from error
    except DAMAGE as error:
        if "OGR_GEOJSON_MAX_OBJ_SIZE" in str(error):
            raise request.error(
                "has a feature with more vertices than the limit for GeoJSON. Simplify it."
            ) from error
        raise damaged from error
