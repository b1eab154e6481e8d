"""Pixel scores against labels that may be partial."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from landwatch_contracts.enums import LandCover
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY

ALLOWS = (np.arange(ANY + 1)[:, None] >> np.arange(len(LandCover)) & 1).astype(bool)
"""Label × class."""


class Matches(NamedTuple):
    """Counts of pixels or of buildings."""

    right: int = 0
    false: int = 0
    missed: int = 0

    def plus(self, other: "Matches") -> "Matches":
        return Matches(*(a + b for a, b in zip(self, other, strict=True)))

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.false, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.right + self.missed, 1)

    @property
    def f1(self) -> float:
        """The same as Dice."""
        return 2 * self.right / max(2 * self.right + self.false + self.missed, 1)

    @property
    def iou(self) -> float:
        return self.right / max(self.right + self.false + self.missed, 1)


@dataclass
class Tally:
    """A pixel is right or missed only where its label is one class, and false where its label
    rules out the class that it was given. Means are over the classes that the labels name alone.
    """

    confusion: NDArray[np.int64] = field(default_factory=lambda: np.zeros(ALLOWS.shape, np.int64))
    """Pixels by label and by the class that they were given."""

    def add(self, label: Pixels, classes: Pixels) -> None:
        cells = (label & ANY).astype(np.uint16) * len(LandCover) + classes
        self.confusion += np.bincount(cells.ravel(), minlength=ALLOWS.size).reshape(ALLOWS.shape)
        self.confusion[[0, ANY]] = 0

    def matches(self, cover: LandCover) -> Matches:
        own = self.confusion[1 << cover]
        false = self.confusion[~ALLOWS[:, cover], cover].sum()
        return Matches(int(own[cover]), int(false), int(own.sum() - own[cover]))

    @property
    def classes(self) -> dict[LandCover, Matches]:
        return {c: self.matches(c) for c in LandCover if self.confusion[1 << c].any()}

    @property
    def accuracy(self) -> float:
        """The share of labelled pixels that were given a class that their label allows."""
        return float(self.confusion[ALLOWS].sum() / max(self.confusion.sum(), 1))

    @property
    def mean_accuracy(self) -> float:
        return float(np.mean([matches.recall for matches in self.classes.values()] or 0))

    @property
    def mean_iou(self) -> float:
        return float(np.mean([matches.iou for matches in self.classes.values()] or 0))

    @property
    def weighted_iou(self) -> float:
        """Each class counts by its labelled area."""
        sized = [(m.iou, m.right + m.missed) for m in self.classes.values()]
        return sum(iou * size for iou, size in sized) / max(sum(size for _, size in sized), 1)
