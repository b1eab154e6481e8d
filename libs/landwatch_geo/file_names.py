"""What a file is, going by its name. This imports nothing heavy, so that clients can use it."""

import re
from functools import lru_cache
from pathlib import Path

IMAGE_SUFFIXES = (".tif", ".tiff", ".gtif", ".geotiff", ".jpg", ".jpeg", ".png", ".jp2", ".webp")
WORLD_SUFFIXES = (
    ".tfw",
    ".tifw",
    ".tiffw",
    ".jgw",
    ".jpgw",
    ".jpegw",
    ".pgw",
    ".pngw",
    ".j2w",
    ".jp2w",
    ".wld",
)
IMAGE_SIDECAR_SUFFIXES = (*WORLD_SUFFIXES, ".prj", ".aux.xml", ".msk")
BY_PRODUCTS = {"dtm", "dem", "ndvi", "preview", "thumbnail", "hillshade"}
"""A DEM may be bare terrain, so it counts as a surface model only if it is named."""
SHAPEFILE_SUFFIXES = (".shx", ".dbf", ".prj", ".cpg")


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def is_sidecar(name: str) -> bool:
    return name.lower().endswith((*IMAGE_SIDECAR_SUFFIXES, ".ovr"))


def is_surface_model(name: str) -> bool:
    return bool(words_in(name) & {"dsm", "dem"})


def is_by_product(name: str) -> bool:
    """True for what photogrammetry programs write beside the orthophoto and the surface model."""
    return bool(words_in(name) & BY_PRODUCTS) or ".original." in name.lower()


def image_sidecars(image: Path) -> list[Path]:
    """The files beside an image that give its place or its mask."""
    names = [stem + end for stem in (image.stem, image.name) for end in IMAGE_SIDECAR_SUFFIXES]
    return _beside(image, names)


def layer_sidecars(layer: Path) -> list[Path]:
    """The files that travel with a layer: a Shapefile's parts, or a `.prj` that gives its CRS."""
    ends = SHAPEFILE_SUFFIXES if layer.suffix.lower() == ".shp" else (".prj",)
    return _beside(layer, [layer.stem + end for end in ends])


def words_in(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", name.lower()))


def _beside(path: Path, names: list[str]) -> list[Path]:
    listing = _listing(path.parent.absolute(), path.parent.stat().st_mtime_ns)
    return [path.with_name(found) for name in names for found in listing.get(name.lower(), [])]


@lru_cache(maxsize=8)
def _listing(folder: Path, _modified: int) -> dict[str, list[str]]:
    """Kept, so that a folder of many tiles is not listed once for each."""
    listing: dict[str, list[str]] = {}
    for path in folder.iterdir():
        listing.setdefault(path.name.lower(), []).append(path.name)
    return listing
