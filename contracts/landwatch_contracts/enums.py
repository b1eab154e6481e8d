"""The closed vocabularies that messages, tables and output files share."""

from enum import IntEnum, StrEnum


class LandCover(IntEnum):
    """A pixel's class, numbered as in `landcover.tif`."""

    BUILDING = 0
    STREET = 1
    TREE = 2
    FIELD = 3
    BARELAND = 4
    WATER = 5


NO_DATA = 255
"""The land-cover value of ground that a survey did not see."""


class LayerKind(StrEnum):
    ZONES = "zones"
    REGISTER = "register"
    ASSETS = "assets"
    PARCELS = "parcels"
    BOUNDARY = "boundary"


class Kind(StrEnum):
    """What a finding is."""

    NEW_BUILDING = "new_building"
    EXTENDED_BUILDING = "extended_building"
    DEMOLISHED_BUILDING = "demolished_building"
    RAISED_BUILDING = "raised_building"
    CLEARED_TREES = "cleared_trees"
    LOST_FIELD = "lost_field"
    ERODED_BANK = "eroded_bank"
    UNREGISTERED_BUILDING = "unregistered_building"
    MISSING_BUILDING = "missing_building"
    MISMATCHED_FOOTPRINT = "mismatched_footprint"


CONSTRUCTION = (Kind.NEW_BUILDING, Kind.EXTENDED_BUILDING, Kind.RAISED_BUILDING)
"""The kinds that zones and asset buffers can make illegal."""


class Verdict(StrEnum):
    """What the rules say of a finding, most urgent first."""

    ILLEGAL = "illegal"
    INSPECT = "inspect"
    INFO = "info"


class Status(StrEnum):
    """What people have done with a finding. Only the system sets `withdrawn`."""

    OPEN = "open"
    ASSIGNED = "assigned"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"
    RESOLVED = "resolved"
    WITHDRAWN = "withdrawn"


class EntryResult(StrEnum):
    """What the audit says of one entry of the register."""

    CONFIRMED = "confirmed"
    MISMATCHED = "mismatched"
    MISSING = "missing"
    NOT_SEEN = "not_seen"
