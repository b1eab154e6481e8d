"""The files that findings and footprints can be downloaded as."""

from enum import StrEnum


class ExportFormat(StrEnum):
    """Each is also the file's suffix."""

    GEOPACKAGE = "gpkg"
    GEOJSON = "geojson"
    KML = "kml"
    CSV = "csv"

    @property
    def media_type(self) -> str:
        return {
            "gpkg": "application/geopackage+sqlite3",
            "geojson": "application/geo+json",
            "kml": "application/vnd.google-earth.kml+xml",
            "csv": "text/csv; charset=utf-8",
        }[self]
