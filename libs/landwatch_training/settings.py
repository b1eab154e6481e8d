"""What a person may choose about a training."""

from typing import Literal

from pydantic import BaseModel, Field


class Settings(BaseModel, frozen=True, extra="forbid"):
    steps: int = Field(default=600, ge=1)
    minutes: float | None = Field(default=None, gt=0)
    """If the steps would take longer, the schedule is squeezed to end after this long."""
    batch: int = Field(default=8, ge=2)
    crop_px: int = Field(default=192, ge=64, multiple_of=32)
    optimiser: Literal["adamw", "muon"] = "adamw"
    learning_rate: float | None = Field(default=None, gt=0)
    """The peak. By default it is lower for a model that is already trained."""
    class_weights: dict[str, float] = {}
    """By class, in place of the weights that balance them."""
    seed: int = Field(default=0, ge=0)
