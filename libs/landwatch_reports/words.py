"""How the report spells vocabularies and numbers."""

import math

from landwatch_contracts.enums import EntryResult, Kind, Verdict

KINDS = {
    Kind.NEW_BUILDING: "New building",
    Kind.EXTENDED_BUILDING: "Extended building",
    Kind.DEMOLISHED_BUILDING: "Demolished building",
    Kind.RAISED_BUILDING: "Raised building",
    Kind.CLEARED_TREES: "Cleared trees",
    Kind.LOST_FIELD: "Lost field",
    Kind.ERODED_BANK: "Eroded bank",
    Kind.UNREGISTERED_BUILDING: "Unregistered building",
    Kind.MISSING_BUILDING: "Missing building",
    Kind.MISMATCHED_FOOTPRINT: "Mismatched footprint",
}

VERDICTS = {
    Verdict.ILLEGAL: "Construction on forbidden ground or in an asset’s buffer",
    Verdict.INSPECT: "Needs a visit or a check of the permit",
    Verdict.INFO: "For the record, or to correct the register",
}

ENTRY_RESULTS = {
    EntryResult.CONFIRMED: "A roof stands where the register says.",
    EntryResult.MISMATCHED: "A roof stands there, with another outline.",
    EntryResult.MISSING: "The ground was seen, and has no building.",
    EntryResult.NOT_SEEN: "Outside the survey, or under trees.",
}


def number(value: float, decimals: int = 0, *, signed: bool = False) -> str:
    """With thousands apart, and a true minus sign."""
    rounded = round(value, decimals)
    sign = "−" if rounded < 0 else "+" if signed and rounded else ""
    return f"{sign}{abs(rounded):,.{decimals}f}"


def area(square_metres: float) -> str:
    if square_metres < 10_000:
        return f"{number(square_metres)} m²"
    return f"{number(square_metres / 10_000, 1 if square_metres < 10**6 else 0)} ha"


def percent(share: float) -> str:
    """Never rounds a little up to all, or down to nothing."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "<1%" if share < 0.01 else ">99%"
    return f"{share:.0%}"


def displacement(east_m: float, north_m: float) -> str:
    bearing = math.degrees(math.atan2(east_m, north_m))
    points = "north north-east east south-east south south-west west north-west".split()  # noqa: SIM905
    length = f"{math.hypot(east_m, north_m):.2f} m"
    return length if length == "0.00 m" else f"{length} {points[round(bearing / 45) % 8]}"
