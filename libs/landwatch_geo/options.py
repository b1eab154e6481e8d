"""What a person can say about a file when the file itself does not."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat

from landwatch_contracts.enums import LayerKind

Metres = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ImageryOptions(BaseModel, frozen=True, extra="forbid"):
    """These place imagery that lacks a place of its own. They never move a file that has one."""

    crs: str | None = None
    """The CRS of files that name none, and of `bounds` and `centre`, which default to WGS 84."""
    bounds: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    """West, south, east and north."""
    centre: tuple[FiniteFloat, FiniteFloat] | None = None
    """Longitude and latitude, or easting and northing."""
    resolution_m: Metres | None = None
    """The ground that one pixel spans, given with `centre`."""


class LayerOptions(BaseModel, frozen=True, extra="forbid"):
    zones_are: Literal["allowed", "forbidden"] | None = None
    """What zones with no `buildable` column mean."""
    crs: str | None = None
    """The CRS of a file that names none."""
    encoding: str | None = None
    """The text encoding of a Shapefile, CSV or DXF."""
    layer: str | None = None
    """The layer, sheet, KML folder or DXF layer to read, where a file has several."""
    id_column: str | None = None
    name_column: str | None = None
    buildable_column: str | None = None
    buffer_column: str | None = None
    geometry_column: str | None = None
    """A table's column of WKT."""
    x_column: str | None = None
    y_column: str | None = None
    """A table's columns of longitude and latitude, or easting and northing."""
    buffer_m: Metres | None = None
    """The distance to keep from assets that do not give their own."""
    by_kind: dict[LayerKind, "LayerOptions"] = {}
    """What holds for one kind of layer only, where several are read with the same options."""

    def for_kind(self, kind: LayerKind) -> "LayerOptions":
        own = self.by_kind[kind].model_dump(exclude_none=True) if kind in self.by_kind else {}
        return self.model_copy(update=own | {"by_kind": {}})
