"""Telling the tiles of one survey from separate surveys, where no name gives a date."""

from itertools import groupby

import shapely

from landwatch_geo.found_image import FoundImage

TILE_OVERLAP = 0.3
"""Files that share more than this of the smaller one's ground are different surveys."""
TILE_GAP = 0.05
"""Files further apart than this share of their width are not one mosaic."""
EXPORT_DAYS = 1
"""The TIFF tags of one export differ by no more than this."""


def join_tiles(images: list[FoundImage]) -> list[list[FoundImage]]:
    """Groups in the order given. Files stay together until one covers ground a second time."""
    groups: list[list[FoundImage]] = []
    for _, in_folder in groupby(images, key=lambda image: image.path.parent):
        groups += _join([[image] for image in in_folder])
    return [part for group in _join(groups) for part in _split_if_scattered(group)]


def _join(groups: list[list[FoundImage]]) -> list[list[FoundImage]]:
    joined: list[list[FoundImage]] = []
    for group in groups:
        if joined and _side_by_side(joined[-1], group):
            joined[-1] += group
        else:
            joined.append(group)
    return joined


def _side_by_side(these: list[FoundImage], those: list[FoundImage]) -> bool:
    one, other = these[0], those[0]
    if one.frame is None or other.frame is None:
        return False
    if one.tag_date and other.tag_date and abs(one.tag_date - other.tag_date).days > EXPORT_DAYS:
        return False
    tree = shapely.STRtree([image.frame for image in these])
    for image in those:
        near = tree.geometries[tree.query(image.frame)]
        shared = shapely.area(shapely.intersection(near, image.frame))
        if (shared > TILE_OVERLAP * shapely.area(near).clip(max=shapely.area(image.frame))).any():
            return False
    return True


def _split_if_scattered(group: list[FoundImage]) -> list[list[FoundImage]]:
    """Files that were named one by one and do not touch were meant to be compared."""
    if len(group) == 1 or not all(image.named for image in group):
        return [group]
    frames = [image.frame for image in group]
    grown = shapely.buffer(frames, TILE_GAP * shapely.area(frames) ** 0.5, quad_segs=1)
    islands = shapely.get_num_geometries(shapely.union_all(grown))
    return [[image] for image in group] if islands == len(group) else [group]
