"""What aligning a survey to the site's reference found."""

import math
from typing import Literal

from pydantic import BaseModel


class Alignment(BaseModel, frozen=True):
    state: Literal["reference", "aligned", "failed"] = "reference"
    """A `reference` is the first survey of its ground, and keeps its own georeference."""
    east_m: float = 0.0
    north_m: float = 0.0
    """How far east and north of the reference the survey lay, before it was moved back."""
    rotation_deg: float = 0.0
    """How far it was turned, anticlockwise."""
    residual_m: float = 0.0
    """The typical disagreement that is left at the tie points."""
    tie_points: int = 0
    moved: bool = False
    """False if the survey already lay as near to the reference as its tie points can tell."""

    @property
    def shift_m(self) -> float:
        return math.hypot(self.east_m, self.north_m)
