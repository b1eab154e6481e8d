import csv
from xml.etree import ElementTree

import geopandas
import pytest
import shapely

from landwatch_contracts.export_format import ExportFormat
from landwatch_reports.exports import write_export
from tests.reports.small_site import HOUSE, box, findings

NAMES = ["قطعة ١٢", "필지 0012", 'a,"b"\nc & d', "007"]
SHAPES = [
    HOUSE,
    box(0, 0, 50, 50).difference(box(10, 10, 20, 20)),
    shapely.MultiPolygon([box(0, 0, 9, 9), box(20, 0, 29, 9)]),
    HOUSE.centroid,
]


def export(frame, export_format, folder):
    path = folder / f"findings.{export_format}"
    write_export(frame, ExportFormat(export_format), path)
    return path


@pytest.mark.parametrize("export_format", ExportFormat)
def test_gdal_reads_back_the_text_and_the_shapes(tmp_path, export_format):
    written = findings(SHAPES, parcel_id=NAMES)

    read = geopandas.read_file(export(written, export_format, tmp_path))

    assert list(read["parcel_id"]) == NAMES
    assert list(read["id"]) == list(written["id"])
    shapes = read.set_crs(4326, allow_override=True).to_crs(written.crs).geometry
    assert shapes.hausdorff_distance(written.geometry).max() < 0.01
    assert list(shapes.area) == pytest.approx(list(written.area), abs=0.1)


@pytest.mark.parametrize("export_format", ExportFormat)
def test_no_findings_give_a_file_too(tmp_path, export_format):
    assert export(findings([]), export_format, tmp_path).stat().st_size


def test_a_geopackages_empty_columns_keep_their_types(tmp_path):
    read = geopandas.read_file(export(findings([HOUSE]), "gpkg", tmp_path))

    assert read["added_height_m"].dtype == "float64" and read.crs == 4326


def test_a_spreadsheet_finds_no_formula_and_knows_the_encoding(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "\uff1d1"]
    frame = findings([HOUSE] * len(formulas), parcel_id=formulas, added_height_m=-2.5)

    path = export(frame, "csv", tmp_path)

    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["parcel_id"] for row in rows] == [f"'{text}" for text in formulas]
    assert {row["added_height_m"] for row in rows} == {"-2.5"}


def test_kml_stays_well_formed_and_gives_a_balloon_no_markup(tmp_path):
    frame = findings([HOUSE], reason="<img src=x>]]>\x0b</kml>")

    root = ElementTree.parse(export(frame, "kml", tmp_path))

    reason = root.find(".//{*}SimpleData[@name='reason']").text
    assert "img src=x" in reason and "<" not in reason
    assert root.find(".//{*}styleUrl").text == "#illegal"
