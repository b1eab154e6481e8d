"""A survey's orthophoto, checked without decoding it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from landwatch_contracts.errors import InputError
from landwatch_geo import limits
from landwatch_geo.crs import GEOD
from landwatch_geo.grid import Grid
from landwatch_geo.options import ImageryOptions
from landwatch_geo.source import Source, open_source

__all__ = ["ImageryOptions", "Orthophoto", "open_orthophoto", "open_surface_model"]


@dataclass(frozen=True)
class Orthophoto:
    sources: tuple[Source, ...]
    """Its files. Where they overlap, the first that has data is used."""

    @property
    def name(self) -> str:
        first, others = self.sources[0].path.name, len(self.sources) - 1
        return f"{first} (with {others} more)" if others else first

    @property
    def resolution_m(self) -> float:
        """The true size of a pixel on the ground, in the median file."""
        return float(np.median([source.placement.resolution_m for source in self.sources]))

    @cached_property
    def outline(self) -> BaseGeometry:
        """The files' frames in WGS 84, with any ground in them that has no data."""
        frames = [source.placement.outline() for source in self.sources]
        return shapely.union_all(shapely.make_valid(frames))

    @property
    def centre(self) -> tuple[float, float]:
        """Longitude and latitude."""
        return self.outline.centroid.x, self.outline.centroid.y


def open_orthophoto(paths: Sequence[Path], options: ImageryOptions | None = None) -> Orthophoto:
    """Raises `InputError` for anything that can be told from the files' headers."""
    if not paths:
        raise InputError("The survey has no orthophoto. Give at least one image.")
    sources = [open_source(path, options or ImageryOptions()) for path in paths]
    for source in sources:
        _check_resolution(source)
    orthophoto = Orthophoto(tuple(sources))
    _check_size(orthophoto)
    return orthophoto


def open_surface_model(
    paths: Sequence[Path], options: ImageryOptions | None = None
) -> list[Source]:
    sources = [open_source(path, options or ImageryOptions(), heights=True) for path in paths]
    for source in sources:
        if (pixel_m := max(source.placement.pixel_m)) > limits.COARSEST_HEIGHTS_M:
            raise InputError(
                f"{source.path.name} is too coarse to show the heights of buildings: a pixel is "
                f"{pixel_m:,.1f} m. Give the flight's own surface model, or move this one away."
            )
    if sources:
        _check_size(Orthophoto(tuple(sources)))
    return sources


def _check_resolution(source: Source) -> None:
    resolution_m, slack = source.placement.resolution_m, 1 + limits.RESOLUTION_SLACK
    accepted = f"{limits.FINEST_M:g} to {limits.COARSEST_M:g} m a pixel"
    if resolution_m > limits.COARSEST_M * slack or max(source.placement.pixel_m) > 2:
        raise InputError(
            f"{source.path.name} is too coarse to show buildings: a pixel is "
            f"{max(source.placement.pixel_m):,.2f} m. Give imagery of {accepted}, or check its CRS."
        )
    if resolution_m < limits.FINEST_M / slack:
        raise InputError(
            f"{source.path.name} is too fine: a pixel is {resolution_m:.2g} m. "
            f"Export it at {accepted}, or check its CRS."
        )


def _check_size(orthophoto: Orthophoto) -> None:
    placements = [source.placement for source in orthophoto.sources]
    crs = Grid.at(*orthophoto.centre, 1).crs
    centres = shapely.get_coordinates(shapely.centroid([p.outline() for p in placements]))
    apart_m = GEOD.inv(*np.broadcast_to(centres[0], centres.shape).T, *centres.T)[2].max()
    sides_m = [np.multiply(p.pixel_m, (p.width, p.height)) for p in placements]
    if max(apart_m, np.max(sides_m)) > limits.SURVEY_SPAN_KM * 1000:
        raise InputError(
            f"{orthophoto.name} spans more than the limit of {limits.SURVEY_SPAN_KM} km. "
            "Check that its files belong to one site and have the right CRS."
        )
    west, _, east, _ = orthophoto.outline.bounds
    if east - west > 180:
        raise InputError(
            f"{orthophoto.name} crosses longitude 180°. Split it there into two sites."
        )
    km2 = np.prod(sides_m, axis=1).sum() / 1e6
    pixels = sum(p.width * p.height for p in placements)
    if km2 > limits.SURVEY_KM2 or pixels > limits.SURVEY_PIXELS:
        raise InputError(
            f"{orthophoto.name} covers {km2:,.0f} km² with {pixels:,} pixels; the limits are "
            f"{limits.SURVEY_KM2:,} km² and {limits.SURVEY_PIXELS:,}. Split it into sites."
        )
    frame = shapely.oriented_envelope(
        shapely.GeometryCollection([p.outline(crs) for p in placements])
    )
    short_m, long_m = sorted(np.hypot(*np.diff(frame.exterior.coords[:3], axis=0).T))
    if short_m < limits.NARROWEST_M * 0.99:
        raise InputError(
            f"{orthophoto.name} is too small: {long_m:.0f} × {short_m:.0f} m. "
            f"Give imagery at least {limits.NARROWEST_M:.0f} m across."
        )
