"""Telling the tiles of one survey from separate surveys, where no name gives a date."""

from itertools import groupby
from pathlib import Path

import numpy as np
import shapely

from landwatch_geo.found_image import FoundImage

TILE_OVERLAP = 0.3
"""Files that share more than this of the smaller one's ground are different surveys."""
TILE_GAP = 0.05
"""Files further apart than this share of their width are not one mosaic."""
EXPORT_DAYS = 1
"""The TIFF tags of one export differ by no more than this."""


Group = list[FoundImage]


def join_tiles(images: Group) -> list[Group]:
    """Groups in the order given. Files stay together until one covers ground a second time."""
    rivals = _rivals(images)
    groups: list[Group] = []
    for _, in_folder in groupby(images, key=lambda image: image.path.parent):
        groups += _join([[image] for image in in_folder], rivals)
    return [part for group in _join(groups, rivals) for part in _split_if_scattered(group)]


def covers_ground_twice(images: Group) -> bool:
    return any(len(rivals) != 1 for rivals in _rivals(images).values())


def _rivals(images: Group) -> dict[Path, set[Path]]:
    """For each file, those that show much of the same ground, itself among them."""
    frames = np.array([image.frame for image in images], object)
    one, other = shapely.STRtree(frames).query(frames)
    shared = shapely.area(shapely.intersection(frames[one], frames[other]))
    same = shared > TILE_OVERLAP * np.minimum(
        shapely.area(frames[one]), shapely.area(frames[other])
    )
    rivals: dict[Path, set[Path]] = {image.path: set() for image in images}
    for i, j in zip(one[same], other[same], strict=True):
        rivals[images[i].path].add(images[j].path)
    return rivals


def _join(groups: list[Group], rivals: dict[Path, set[Path]]) -> list[Group]:
    joined: list[Group] = []
    barred: set[Path] = set()
    for group in groups:
        if (
            joined
            and _one_export(joined[-1][0], group[0])
            and barred.isdisjoint(i.path for i in group)
        ):
            joined[-1] += group
        else:
            joined.append(group)
            barred = set()
        barred.update(*(rivals[image.path] for image in group))
    return joined


def _one_export(one: FoundImage, other: FoundImage) -> bool:
    if one.tag_date and other.tag_date and abs(one.tag_date - other.tag_date).days > EXPORT_DAYS:
        return False
    return one.frame is not None and other.frame is not None


def _split_if_scattered(group: Group) -> list[Group]:
    """Files that were named one by one and do not touch were meant to be compared."""
    if len(group) == 1 or not all(image.named for image in group):
        return [group]
    frames = [image.frame for image in group]
    grown = shapely.buffer(frames, TILE_GAP * shapely.area(frames) ** 0.5, quad_segs=1)
    islands = shapely.get_num_geometries(shapely.union_all(grown))
    return [[image] for image in group] if islands == len(group) else [group]
