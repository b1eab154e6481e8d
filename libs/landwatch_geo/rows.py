"""A layer's rows as a file holds them, before they are given a meaning."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo import limits
from landwatch_geo.options import LayerOptions

USUAL_NAMES = {
    "id": (
        *("id", "register_id", "building_id", "bldg_id", "bd_mgt_sn", "parcel_id", "pnu"),
        *("zone_id", "asset_id", "osm_id", "local_id", "id_lokalid", "lokaal_id", "uid", "uuid"),
        *("code", "ref", "gml_id", "object_id", "fid", "entity_handle", "placemark_id"),
    ),
    "name": ("name", "title", "label", "nom", "nombre", "naam", "이름", "명칭", "الاسم", "اسم"),
    "buildable": ("buildable", "is_buildable"),
    "buffer": ("buffer_m", "buffer", "distance_m", "distance", "setback_m", "setback"),
    "geometry": ("wkt", "geometry", "geom", "the_geom", "wkt_geom", "geom_wkt", "geometry_wkt"),
    "x": ("longitude", "lon", "lng", "long", "경도", "خط الطول", "easting", "x", "point_x"),
    "y": ("latitude", "lat", "위도", "خط العرض", "northing", "y", "point_y"),
}
"""The names that each role's column goes by, the likeliest first."""
CLIP = "Clip it to the district that is flown."


@dataclass(frozen=True)
class Request:
    """What is being read, for the choices and the messages along the way."""

    kind: LayerKind
    name: str
    options: LayerOptions

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name} {message}")

    def check_row_count(self, count: int) -> None:
        if count > limits.LAYER_ROWS:
            raise self.error(f"has {count:,} rows; the limit is {limits.LAYER_ROWS:,}. {CLIP}")

    def check_bytes(self, size: int) -> None:
        if size > limits.LAYER_BYTES:
            raise self.error(
                f"holds {size >> 20:,} MB; the limit is {limits.LAYER_BYTES >> 20:,}. {CLIP}"
            )

    def columns_for(self, role: str, columns: Iterable[str]) -> list[str]:
        """Those that may fill a role, the likeliest first. Case, spaces and units do not count."""
        named: str | None = getattr(self.options, f"{role}_column")
        if named and named in columns:
            return [named]
        usual = [named] if named else USUAL_NAMES[role]
        if role == "id" and not named and self.kind is LayerKind.REGISTER:
            usual = [name for name in usual if name not in ("parcel_id", "pnu", "zone_id")]
        plain = [(plain_name(column), column) for column in columns]
        return [column for name in map(plain_name, usual) for key, column in plain if key == name]

    def wanted(self, columns: Sequence[str]) -> list[str]:
        roles = ("id", "name", "buildable", "buffer")
        return list(dict.fromkeys(c for role in roles for c in self.columns_for(role, columns)))

    def choose_layer(self, names: Sequence[str]) -> int:
        """The only one, the one asked for, or the one named after the kind."""
        asked = self.options.layer
        if asked in names:
            return names.index(asked)
        matches = [
            i for i, name in enumerate(names) if plain_name(name) == plain_name(asked or self.kind)
        ]
        if len(names) == 1 or len(matches) == 1:
            return matches[0] if matches else 0
        cause = f"has no layer {asked!r}" if asked else f"has {len(names)} layers"
        raise self.error(f"{cause}. Choose with --layer, from {listed(names)}.")


@dataclass
class Rows:
    values: pd.DataFrame
    """The columns that may be needed, indexed by the number that a person would call the row."""
    shapes: NDArray[Any]
    """A geometry or None for each row."""
    crs: str | None
    columns: list[str]
    """All that the file has."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the layer's description."""
    left_out: int = 0
    from_table: bool = False
    """A spreadsheet has nowhere to name its CRS."""

    @classmethod
    def of(cls, frame: pd.DataFrame, request: Request, columns: list[str] | None = None) -> Self:
        """From a GeoDataFrame that has all of the file's columns, or else some of `columns`."""
        present = [name for name in frame.columns if name != frame.geometry.name]
        values = pd.DataFrame(frame[request.wanted(present)]).set_axis(range(1, len(frame) + 1))
        crs = frame.crs.to_wkt() if frame.crs else None
        return cls(values, np.array(frame.geometry.array), crs, columns or present)

    def keep(self, kept: NDArray[Any], why_not: str) -> None:
        """No row is dropped without a note."""
        if not kept.all():
            dropped = self.values.index[~kept]
            self.left_out += len(dropped)
            self.notes.append(
                f"Left out {counted(len(dropped), 'row')} {why_not}: {listed(dropped)}."
            )
            self.values, self.shapes = self.values[kept], self.shapes[kept]


def plain_name(name: str) -> str:
    text = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[(\[](m|deg|°|dd|wgs ?84|wkt)[)\]]|[\W_]", "", text)


def listed(items: Sequence[Any], most: int = 12) -> str:
    shown = ", ".join(
        repr(item[:60]) if isinstance(item, str) else str(item) for item in items[:most]
    )
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown or "none"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
