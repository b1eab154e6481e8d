"""The rules that turn a finding into a verdict. The product never accuses on a guess."""

from dataclasses import dataclass
from typing import NamedTuple

from landwatch_contracts.enums import CONSTRUCTION, Kind, Verdict


class Ruling(NamedTuple):
    verdict: Verdict
    rule: str
    reason: str


@dataclass(frozen=True)
class Facts:
    """What the rules need to know of one finding."""

    kind: Kind
    zoned: bool = False
    """Whether the site has zones."""
    zone: str | None = None
    """Set if it is on forbidden ground: the zone's name, or empty outside all zones."""
    asset: str | None = None
    """Set if it is in an asset's buffer: the asset's name."""
    certain: bool = False
    """Whether that holds beyond the position tolerance."""
    tolerance_m: float = 0.0
    registered: bool | None = None
    """None without a register."""
    aligned: bool = True
    dated: bool = True


WORK = {
    Kind.NEW_BUILDING: "A new building",
    Kind.EXTENDED_BUILDING: "An extension",
    Kind.RAISED_BUILDING: "A raised building",
}
OTHERS = {
    Kind.UNREGISTERED_BUILDING: (Verdict.INSPECT, "A roof stands where the register has no entry."),
    Kind.CLEARED_TREES: (Verdict.INSPECT, "Trees have been cleared."),
    Kind.LOST_FIELD: (Verdict.INSPECT, "Field has become street or bare land."),
    Kind.ERODED_BANK: (Verdict.INSPECT, "A bank has been lost to water."),
    Kind.DEMOLISHED_BUILDING: (Verdict.INFO, "A building is gone."),
    Kind.MISSING_BUILDING: (Verdict.INFO, "The register has an entry where no building stands."),
    Kind.MISMATCHED_FOOTPRINT: (Verdict.INFO, "The roof does not fit its entry in the register."),
}


def rule_on(facts: Facts) -> Ruling:
    if facts.kind not in CONSTRUCTION:
        verdict, reason = OTHERS[facts.kind]
        return Ruling(verdict, facts.kind.value, reason)
    rule, place = _place(facts)
    reason = f"{WORK[facts.kind]} {place}"
    verdict = Verdict.INSPECT
    if facts.zone is not None or facts.asset is not None:
        if doubt := _doubt(facts):
            rule, reason = doubt[0], f"{reason}, but {doubt[1]}"
        else:
            verdict = Verdict.ILLEGAL
    unregistered = " It is not in the register." if facts.registered is False else ""
    return Ruling(verdict, rule, f"{reason}.{unregistered}")


def _place(facts: Facts) -> tuple[str, str]:
    if facts.zone is not None:
        where = f"zone {facts.zone}" if facts.zone else "outside the buildable zones"
        return "forbidden_ground", f"on forbidden ground ({where})"
    if facts.asset is not None:
        return "asset_buffer", f"in the buffer of asset {facts.asset}"
    if facts.zoned:
        return "not_forbidden", "on ground that is not forbidden"
    return "no_zones", "on a site with no zones"


def _doubt(facts: Facts) -> tuple[str, str] | None:
    if facts.registered:
        return "registered", "it is in the register"
    if not facts.aligned:
        return "unaligned", "the two surveys could not be aligned"
    if not facts.dated:
        return "undated", "a survey has no date, so their order is not certain"
    if not facts.certain:
        return "near_boundary", f"within {facts.tolerance_m:.1f} m of the boundary"
    return None
