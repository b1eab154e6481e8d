"""From what a person gives, to tiles."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo.options import ImageryOptions, LayerOptions
from landwatch_models.model import load_model
from landwatch_training.split import with_splits
from landwatch_training.tiles import INDEX_FILE, Tile, Tiles, read_tiles


@dataclass(frozen=True)
class Sources:
    paths: Sequence[Path]
    """Folders of tiles, and orthophotos as `run` takes them."""
    register: Path | None = None
    labels: Path | None = None
    class_column: str = "class"
    crs: str | None = None
    """Of files that name none."""
    only: Sequence[str] = ()
    """The sources to take from the folders of tiles, if not all."""

    @contextmanager
    def tiles(self) -> Iterator[Tiles]:
        """The same sources always give the same tiles and splits."""
        indexed = [path for path in self.paths if (path / INDEX_FILE).is_file()]
        images = [path for path in self.paths if path not in indexed]
        tiles = [tile for folder in indexed for tile in with_splits(read_tiles(folder))]
        if unknown := sorted(set(self.only) - (names := {tile.source for tile in tiles})):
            raise InputError(f"No tile has the source {unknown[0]}. Give one of {sorted(names)}.")
        tiles = [tile for tile in tiles if not self.only or tile.source in self.only]
        if not images and (layer := self.register or self.labels):
            raise InputError(f"{layer} labels an orthophoto, but only tiles were given. Add one.")
        with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
            yield Tiles([*tiles, *(self._cut(images, Path(scratch)) if images else ())])

    def _cut(self, images: Sequence[Path], scratch: Path) -> Iterator[Tile]:
        # Training on tiles needs none of the geo libraries.
        from landwatch_geo.gather import gather_surveys
        from landwatch_geo.imagery import open_orthophoto
        from landwatch_geo.layer_reader import read_layer
        from landwatch_training.survey_tiles import SurveyCutter

        if not self.register and not self.labels:
            raise InputError(
                f"{images[0]} has no labels. Give --register or --labels with an orthophoto, or a "
                f"folder of tiles with an {INDEX_FILE}."
            )
        by_class = LayerOptions(crs=self.crs, name_column=self.class_column)
        cutter = SurveyCutter(
            load_model(),
            read_layer(LayerKind.REGISTER, self.register, LayerOptions(crs=self.crs))
            if self.register
            else None,
            read_layer(LayerKind.PARCELS, self.labels, by_class) if self.labels else None,
            ImageryOptions(crs=self.crs),
        )
        for number, survey in enumerate(gather_surveys(images, scratch), 1):
            folder = (
                scratch
                / "tiles"
                / re.sub(r"[^\w-]", "-", f"{number}-{survey.name[:60]}", flags=re.ASCII)
            )
            yield from cutter.cut(
                survey.name, open_orthophoto(survey.images, cutter.options), folder
            )
