"""What one subscriber is told after one survey."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from landwatch_contracts.enums import Status, Verdict

Feature = dict[str, Any]
TEST = "This is a test. Alerts of findings will arrive here."


class Outcome(NamedTuple):
    arrived: bool
    words: str
    """For the log, so never a part of the receiver's URL."""


@dataclass(frozen=True)
class Digest:
    id: str
    """The delivery's, and so the same on every try."""
    site: str | None
    """None for a test, which has no features."""
    features: list[Feature]
    """Most urgent first, and the withdrawn ones last."""
    tries: int

    @cached_property
    def standing(self) -> list[Feature]:
        return [f for f in self.features if f["properties"]["status"] != Status.WITHDRAWN]

    @cached_property
    def withdrawn(self) -> list[Feature]:
        return [f for f in self.features if f["properties"]["status"] == Status.WITHDRAWN]

    @property
    def counts(self) -> str:
        """As in "2 illegal, 3 inspect, 1 withdrawn"."""
        found = Counter(feature["properties"]["verdict"] for feature in self.standing)
        found[Status.WITHDRAWN] = len(self.withdrawn)
        order = (*Verdict, Status.WITHDRAWN)
        return ", ".join(f"{found[word]:,} {word}" for word in order if found[word])

    @property
    def title(self) -> str:
        # The site comes last: a name that runs right to left would pull a number after it inside.
        return f"Landwatch: {self.counts} in {self.site}" if self.site else "Landwatch: test"
