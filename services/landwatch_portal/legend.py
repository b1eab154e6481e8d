"""What the map can draw over the imagery, and in which colours."""

from enum import StrEnum
from typing import NamedTuple

from landwatch_contracts.enums import EntryResult, Verdict
from landwatch_reports.palette import VERDICT_COLOURS


class Overlay(StrEnum):
    """From the top of the map to the bottom."""

    FINDINGS = "findings"
    FOOTPRINTS = "footprints"
    REGISTER = "register"
    ASSETS = "assets"
    PARCELS = "parcels"
    BOUNDARY = "boundary"
    ZONES = "zones"
    PATCHES = "patches"


class Style(NamedTuple):
    label: str
    colour: str
    fill: float = 0
    """The opacity inside the outline."""
    line_px: int = 1


CLOSED = "closed"
PATCH_SSIM = {"most": 0.2, "much": 0.4, "some": 0.6, "little": float("inf")}
"""The likeness to the earlier survey below which a patch takes each style."""

STYLES: dict[Overlay, dict[str, Style]] = {
    Overlay.FINDINGS: {
        **{each: Style(each.capitalize(), VERDICT_COLOURS[each], 0.16, 2) for each in Verdict},
        CLOSED: Style("Dismissed, resolved", "#aab4bd", 0.1),
    },
    Overlay.FOOTPRINTS: {"footprint": Style("Footprint", "#5ff6ff")},
    Overlay.REGISTER: {
        EntryResult.MISSING: Style("Missing", "#b07bff", 0.3),
        EntryResult.MISMATCHED: Style("Mismatched", "#ff8a3d", 0.3),
        EntryResult.CONFIRMED: Style("Confirmed", "#3ddc84", 0.2),
        EntryResult.NOT_SEEN: Style("Not seen", "#d5dbe1", 0.2),
    },
    Overlay.ASSETS: {
        "asset": Style("Asset", "#8a1fd0", 0.3, 2),
        "buffer": Style("Buffer", "#d9a6ff", 0.22),
    },
    Overlay.PARCELS: {"parcel": Style("Parcel", "#fff3b0")},
    Overlay.BOUNDARY: {"boundary": Style("Boundary", "#ffffff", 0, 3)},
    Overlay.ZONES: {
        "buildable": Style("Buildable", "#5cf0a8", 0.06, 2),
        "forbidden": Style("Forbidden", "#ff9a8f", 0.06),
        "unknown": Style("No value", "#d5dbe1", 0.1),
    },
    Overlay.PATCHES: {
        "most": Style("Changed most", "#c026d3", 0.4),
        "much": Style("Changed much", "#d97ae6", 0.24),
        "some": Style("Changed somewhat", "#ecc0f3", 0.14),
        "little": Style("Changed little", "#ffffff"),
    },
}
