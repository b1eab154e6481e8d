"""The forms that a layer comes in. Each writes a frame into a folder, as some program would.

A form gives the path, or that and the options that the file needs.
"""

import shutil

import geopandas
import pandas as pd
import pyogrio
import shapely

ZONES = geopandas.GeoDataFrame(
    {
        "id": ["007", "Z2", "Z3"],
        "name": ["قرية", "강동구", "Field"],
        "buildable": [True, False, False],
    },
    geometry=[
        shapely.box(330_000, 3_400_000, 330_100, 3_400_080),
        shapely.box(330_100, 3_400_000, 330_200, 3_400_080)
        - shapely.box(330_120, 3_400_020, 330_140, 3_400_040),
        shapely.box(330_200, 3_400_000, 330_300, 3_400_080),
    ],
    crs=32636,
)


def ogr(name, crs=None, **options):
    def write(frame, folder):
        pyogrio.write_dataframe(frame.to_crs(crs or frame.crs), folder / name, **options)
        return folder / name

    return write


def zipped(frame, folder):
    (folder / "in/مناطق").mkdir(parents=True)
    ogr("Zones.shp")(frame, folder / "in/مناطق")
    for part in (folder / "in/مناطق").iterdir():
        part.rename(part.with_suffix(part.suffix.upper()))
    (folder / "in/readme.txt").write_text("Zones of 2026")
    return folder / shutil.make_archive(folder / "zones", "zip", folder / "in")


def kml(frame, folder):
    def placemark(row):
        data = "".join(
            f"<Data name='{key}'><value>{row[key]}</value></Data>" for key in ("id", "buildable")
        )
        data = f"<ExtendedData>{data}</ExtendedData>"
        rings = [("outer", row.geometry.exterior), *(("inner", r) for r in row.geometry.interiors)]
        polygon = "".join(
            f"<{side}BoundaryIs><LinearRing><coordinates>"
            + " ".join(f"{x},{y},0" for x, y in ring.coords)
            + f"</coordinates></LinearRing></{side}BoundaryIs>"
            for side, ring in rings
        )
        return (
            f"<Placemark><name>{row['name']}</name>{data}<Polygon>{polygon}</Polygon></Placemark>"
        )

    one, two, three = (placemark(row) for _, row in frame.to_crs(4326).iterrows())
    sides = "<north>31</north><south>30</south><east>32</east><west>31</west>"
    overlay = f"<GroundOverlay><LatLonBox>{sides}</LatLonBox></GroundOverlay>"
    (folder / "doc.kml").write_text(
        f"<kml xmlns='http://www.opengis.net/kml/2.2'><Document>{one}{overlay}"
        f"<Folder><name>A</name>{two}<Folder><name>A</name>{three}</Folder></Folder></Document></kml>"
    )
    return folder / "doc.kml"


def kmz(frame, folder):
    kml(frame, folder)
    archive = folder / shutil.make_archive(folder / "zones", "zip", folder, "doc.kml")
    return archive.rename(archive.with_suffix(".KMZ"))


def parquet(frame, folder):
    frame.set_index("id").rename_geometry("shape").to_parquet(folder / "zones.parquet")
    return folder / "zones.parquet"


def table(frame):
    return pd.DataFrame(frame.drop(columns="geometry")).assign(
        WKT=frame.geometry.to_wkt(rounding_precision=-1)
    )


def csv(crs=4326, title="", change=lambda rows: rows, given=None, encoding="utf-8", **options):
    def write(frame, folder):
        text = title + change(table(frame.to_crs(crs))).to_csv(index=False, **options)
        (folder / "zones.csv").write_bytes(text.encode(encoding))
        return folder / "zones.csv", given or {}

    return write


def workbook(frame, folder):
    with pd.ExcelWriter(folder / "zones.xlsx") as book:
        pd.DataFrame({"About": ["Zoning plan"]}).to_excel(book, sheet_name="Notes")
        table(frame.to_crs(4326)).to_excel(book, sheet_name="Plan", index=False, startrow=2)
    return folder / "zones.xlsx"


def among_layers(frame, folder):
    ogr("plan.gpkg", layer="roads")(frame.iloc[:1], folder)
    return ogr("plan.gpkg", layer="plan 2026")(frame, folder), {"layer": "Plan 2026"}


FORMS = {
    "GeoPackage": ogr("zones.gpkg"),
    "GeoPackage with several layers": among_layers,
    "GeoPackage in EPSG:22992": lambda frame, folder: ogr("x.gpkg", 22992)(frame, folder).rename(
        folder / "zones! 2026?.GPKG"
    ),
    "GeoJSON": ogr("zones.geojson", 4326),
    "GeoJSON with a CRS of its own": ogr("zones.json", driver="GeoJSON"),
    "FlatGeobuf": ogr("zones.fgb", spatial_index=False),
    "Shapefile": ogr("zones.shp"),
    "Shapefile in a zip": zipped,
    "KML in folders": kml,
    "KMZ": kmz,
    "KML with a schema": ogr("zones.kml", 4326, driver="KML"),
    "GML": ogr("zones.gml"),
    "GML, latitude first": ogr("zones.gml", 4326, FORMAT="GML3.2"),
    "GeoParquet": parquet,
    "CSV": csv(),
    "CSV in metres": csv(32636, given={"crs": "EPSG:32636"}),
    "CSV from Excel": csv(
        title="\ufeffZoning plan\r\n;;;\r\n",
        sep=";",
        lineterminator="\r\n",
        change=lambda t: t.rename(columns=str.upper),
    ),
    "Unicode text from Excel": csv(sep="\t", encoding="utf-16", given={"encoding": "utf-16"}),
    "CSV from PostGIS": csv(32636, change=lambda t: t.assign(WKT="SRID=32636;" + t.WKT)),
    "xlsx": workbook,
}


def write_form(name, frame, folder):
    written = FORMS[name](frame, folder)
    return written if isinstance(written, tuple) else (written, {})
