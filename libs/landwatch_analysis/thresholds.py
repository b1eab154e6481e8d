"""Every number on which a footprint, a finding or a verdict turns."""

from collections.abc import Mapping

from pydantic import BaseModel, Field, ValidationError

from landwatch_contracts.errors import InputError


class Thresholds(BaseModel, frozen=True, extra="forbid", use_attribute_docstrings=True):
    """A model's card may override these, as `landwatch tune` does."""

    # Footprints
    building_probability: float = Field(0.5, gt=0, lt=1)
    """A pixel above this is roof."""
    edge_probability: float = Field(0.5, gt=0, le=1)
    """A line of pixels above this parts two roofs."""
    least_core_m2: float = Field(6.0, ge=0)
    """A roof is parted from its neighbour only if this much of it lies inside its edges."""
    least_footprint_m2: float = Field(6.0, ge=0)
    least_confidence: float = Field(0.45, ge=0, lt=1)
    """A candidate that the segmenter and the classifier together believe less is no footprint."""
    outline_tolerance_m: float = Field(0.6, gt=0)
    """Outlines drop detail finer than this."""

    # Changed buildings
    least_change_m2: float = Field(15.0, ge=0)
    least_width_m: float = Field(2.4, gt=0)
    """A narrower strip beside a roof is lean, shadow or a loose outline, and no extension."""
    change_confidence: float = Field(0.79, ge=0, le=1)
    """The least product of: a roof on one date, none on the other, and pixels that differ."""
    unbuilt_probability: float = Field(0.25, gt=0, lt=1)
    """Ground is clearly unbuilt if its mean probability of a building is below this."""
    same_likeness: float = Field(0.3, gt=0, le=1)
    """Ground whose edges correlate this well between two surveys looks the same."""
    least_raise_m: float = Field(2.0, gt=0)
    floor_height_m: float = Field(3.0, gt=0)
    construction_gap_days: int = Field(180, ge=0)
    """Work on a building within this long of the last joins the same finding."""

    # Changed land
    land_confidence: float = Field(0.8, ge=0, le=1)
    """The least product of the model's certainty of the class on the two dates."""
    same_ssim: float = Field(0.6, gt=0, le=1)
    """Land with a higher local SSIM, and the same colour, has not changed."""
    least_land_change_m2: float = Field(150.0, ge=0)
    least_erosion_m2: float = Field(40.0, ge=0)

    # Register and rules
    match_iou: float = Field(0.6, gt=0, le=1)
    least_unregistered_m2: float = Field(20.0, ge=0)
    unregistered_probability: float = Field(0.9, ge=0, le=1)
    """With no second date to bear it out, a roof must be this certain to be called unregistered."""
    missing_probability: float = Field(0.15, ge=0, le=1)
    """An entry is missing only if the probability of a building on it is below this."""
    position_tolerance_m: float = Field(2.0, ge=0)
    """The least tolerance. The survey's shift or the register's offset replaces it if larger."""


def read_thresholds(values: Mapping[str, object]) -> Thresholds:
    """The defaults, but for `values`."""
    try:
        return Thresholds.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"The threshold {fault['loc'][0]} cannot be {fault['input']}: {fault['msg']}. "
            f"The thresholds are {', '.join(Thresholds.model_fields)}."
        ) from error
