"""The table of findings."""

COLUMNS = (
    "id",
    "kind",
    "verdict",
    "rule",
    "reason",
    "area_m2",
    "confidence",
    "patch",
    "register_id",
    "parcel_id",
    "registered",
    "before_survey",
    "after_survey",
    "before_date",
    "after_date",
    "added_height_m",
    "added_floors",
    "layer_versions",
    "geometry",
)
"""An absent value is None or NaN. Dates are ISO text, and geometries are in the grid's CRS."""
