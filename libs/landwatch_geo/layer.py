"""A vector file that the authority supplies, as the rules use it."""

import io
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import LandwatchError

if TYPE_CHECKING:
    from geopandas import GeoDataFrame

FORMAT = 1
"""The version of the stored form. Every later release reads it."""


@dataclass(frozen=True, eq=False)
class Layer:
    kind: LayerKind
    version: str
    """A hash of the content, unless the portal has numbered it."""
    name: str
    """The name of the file that it came from."""
    frame: "GeoDataFrame"
    """Valid 2D geometries in WGS 84, with a unique text `id` and a `name` that may be missing.

    Zones add `buildable`, which is missing where the file does not say. Assets add `buffer_m`.
    """
    elsewhere_forbidden: bool = False
    """Whether building is forbidden on all ground outside the zones."""
    description: str = ""
    """How the file was read, for the person who supplied it to check."""

    def to_bytes(self) -> bytes:
        """GeoParquet, with the other fields in its metadata."""
        fields = {key: value for key, value in vars(self).items() if key != "frame"}
        frame = self.frame.copy(deep=False)
        frame.attrs = {"landwatch": json.dumps({"format": FORMAT, **fields})}
        stream = io.BytesIO()
        frame.to_parquet(stream, index=False)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        import geopandas

        frame = geopandas.read_parquet(io.BytesIO(data))
        fields = json.loads(frame.attrs.pop("landwatch"))
        if fields.pop("format") > FORMAT:
            raise LandwatchError(f"{fields['name']} was stored by a newer Landwatch. Upgrade.")
        frame["name"] = frame["name"].astype(object).where(frame["name"].notna(), None)
        return cls(**fields | {"kind": LayerKind(fields["kind"])}, frame=frame)
