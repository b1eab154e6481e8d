"""The properties of each collection's features, and the parameters that both take."""

from typing import Literal

from landwatch_analysis.findings import COLUMNS
from landwatch_contracts.manifest import SiteName
from landwatch_portal.gis.query import Search

_TEXT, _NUMBER = {"type": "string"}, {"type": "number"}
_DAY = {"type": "string", "format": "date"}

FINDING_FIELDS = dict.fromkeys((*COLUMNS[:-1], "site", "status"), _TEXT) | {
    "area_m2": _NUMBER,
    "confidence": _NUMBER,
    "registered": {"type": "boolean"},
    "before_date": _DAY,
    "after_date": _DAY,
    "added_height_m": _NUMBER,
    "added_floors": _NUMBER,
}
BUILDING_FIELDS = {
    "id": _TEXT,
    "site": _TEXT,
    "survey": _TEXT,
    "date": _DAY,
    "area_m2": _NUMBER,
    "confidence": _NUMBER,
}


class FeatureSearch(Search, extra="forbid"):
    """The standard has an unknown parameter refused, so that a filter is never ignored."""

    site: SiteName | None = None
    f: Literal["json", "geojson"] = "json"
