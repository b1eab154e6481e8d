"""A label is a byte: the set of classes that a pixel may be, with 0 for unlabelled.

So a register, which knows only of buildings, trains and scores the same network as a full map.
"""

from landwatch_contracts.enums import LandCover

ANY = 2 ** len(LandCover) - 1
ROOF = 1 << LandCover.BUILDING
NOT_ROOF = ANY - ROOF
SEAM = ANY + 1
"""A flag beside the classes, on the line along which two buildings touch."""


def describe(label: int) -> str:
    if label == NOT_ROOF:
        return "not a building"
    return " or ".join(cover.name.lower() for cover in LandCover if label >> cover & 1)
