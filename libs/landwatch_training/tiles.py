"""Labelled tiles on disk, which is what all training and scoring reads."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from landwatch_contracts.errors import InputError
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY, SEAM

INDEX_FILE = "index.json"
Split = Literal["train", "val", "test"]


class Tile(BaseModel, frozen=True):
    """One entry of a folder's index."""

    source: str = "tiles"
    """The region or data set."""
    image: Path
    label: Path
    """A one-band image of `landwatch_models.labels`."""
    gsd: float = Field(gt=0)
    """Metres a pixel."""
    split: Split | None = None
    weight: float = Field(1, ge=0)
    """How often it is drawn in training, against the others."""
    window: tuple[int, int, int, int] | None = None
    """Left, top, right and bottom, if the tile is only a part of the image. The rest is context."""

    outline: str | None = None
    """Its ground as WKT in WGS 84, if that is known."""
    candidate: tuple[tuple[float, float], ...] | None = Field(
        default=None, min_length=3, exclude=True
    )
    """The columns and rows of a proposed roof that the label judges, for the classifier."""

    @property
    def name(self) -> str:
        corner = f"+{self.window[0]}+{self.window[1]}" if self.window else ""
        return f"{self.image.parent.name}/{self.image.stem}{corner}"

    def part(self, scale: float = 1) -> tuple[slice, slice]:
        """Its rows and columns, in an image that has been enlarged by `scale`."""
        if not self.window:
            return slice(None), slice(None)
        left, top, right, bottom = (round(side * scale) for side in self.window)
        return slice(top, bottom), slice(left, right)


class Tiles:
    """A set of tiles. Labels of other tiles that share their images cannot be read through it."""

    def __init__(self, tiles: Iterable[Tile]) -> None:
        self._tiles = list(tiles)
        self.by_image: dict[Path, list[Tile]] = defaultdict(list)
        for tile in self._tiles:
            self.by_image[tile.image].append(tile)

    def __iter__(self) -> Iterator[Tile]:
        return iter(self._tiles)

    def __len__(self) -> int:
        return len(self._tiles)

    def of(self, split: Split) -> "Tiles":
        return Tiles(tile for tile in self if tile.split == split)

    def read(self, tile: Tile, resolution_m: float | None = None) -> tuple[Pixels, Pixels]:
        """The whole image that a tile lies in, and this set's labels on it."""
        rgb = read_image(tile.image, cv2.IMREAD_COLOR_RGB)
        stored = read_image(tile.label, cv2.IMREAD_UNCHANGED)
        if stored.shape != rgb.shape[:2] or stored.dtype != np.uint8 or stored.max() > ANY + SEAM:
            raise InputError(
                f"{tile.label} is not a label for {tile.image.name}. Give a one-band PNG of the "
                "same size, with each pixel the sum of its possible classes: building 1, street 2, "
                "tree 4, field 8, bareland 16, water 32."
            )
        label = np.zeros_like(stored)
        for member in self.by_image[tile.image]:
            label[member.part()] = stored[member.part()]
        if resolution_m is None:
            return rgb, label
        rgb = rescale(rgb, tile.gsd / resolution_m)
        return rgb, resize_label(label, rgb.shape)

    def fingerprint(self) -> str:
        """Changes with any pixel or entry, but not with where the files lie."""
        digest = hashlib.sha256()
        for tiles in self.by_image.values():
            digest.update(tiles[0].image.read_bytes() + tiles[0].label.read_bytes())
            for tile in tiles:
                digest.update(tile.model_dump_json(exclude={"image", "label"}).encode())
        return digest.hexdigest()[:16]


def read_image(path: Path, flags: int) -> Pixels:
    pixels = cv2.imread(str(path), flags) if path.is_file() else None
    if pixels is None:
        raise InputError(
            f"{path} is missing or is not an image. Restore it, or take it off the index."
        )
    return np.asarray(pixels)


def rescale(rgb: NDArray[Any], scale: float) -> NDArray[Any]:
    size = [max(1, round(side * scale)) for side in rgb.shape[1::-1]]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(rgb, size, interpolation=method))


def resize_label(label: Pixels, shape: tuple[int, ...]) -> Pixels:
    return np.asarray(cv2.resize(label, shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT))


def read_tiles(folder: Path) -> Tiles:
    path = folder / INDEX_FILE
    try:
        entries = TypeAdapter(list[Tile]).validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{path} is not an index of tiles ({first['loc']}: {first['msg']}). "
            'Give a list like [{"image": "a.jpg", "label": "a.png", "gsd": 0.3}].'
        ) from error
    return Tiles(
        tile.model_copy(update={"image": folder / tile.image, "label": folder / tile.label})
        for tile in entries
    )
