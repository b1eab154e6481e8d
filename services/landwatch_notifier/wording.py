"""A digest's findings in words, for e-mail and chat."""

from typing import Any

from shapely.geometry import shape

from landwatch_notifier.digest import Feature
from landwatch_platform.links import finding_link
from landwatch_platform.settings import Settings
from landwatch_reports import words


def describe(feature: Feature, settings: Settings) -> dict[str, Any]:
    """Its properties, and `what`, `position` and `link`."""
    finding, point = feature["properties"], shape(feature["geometry"]).representative_point()
    return {
        **finding,
        "what": f"{words.KINDS[finding['kind']]}, {words.area(finding['area_m2'])}",
        "position": f"{point.y:.6f}, {point.x:.6f}",
        "link": finding_link(settings, finding["site"], finding["id"]),
    }
