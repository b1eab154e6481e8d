import geopandas
import numpy as np
import pytest
import shapely

from landwatch_analysis.register_labels import RegisterLabels
from landwatch_contracts.errors import InputError
from landwatch_geo.grid import Grid
from landwatch_geo.window import Window
from landwatch_models.labels import ANY, NOT_ROOF, ROOF, SEAM
from landwatch_models.model import load_model
from landwatch_training.buildings import true_roofs
from landwatch_training.evaluation import evaluate
from landwatch_training.fill import fill_labels, guess_of
from landwatch_training.predictions import Contender
from landwatch_training.sources import Sources


def building_iou(sources):
    with sources.tiles() as tiles:
        (scores,) = evaluate(Contender.of(load_model()), tiles).regions.values()
    return scores.pixels.matches(0).iou


def test_an_offset_register_is_moved_onto_the_roofs(site, tmp_path):
    register = geopandas.read_file(site.register).to_crs(site.findings.crs)
    register.set_geometry(register.translate(3, -4)).to_file(tmp_path / "offset.gpkg")
    assert building_iou(Sources(site.images[:1], tmp_path / "offset.gpkg")) > 0.8


def test_touching_entries_keep_a_seam_and_ground_beyond_the_register_is_unlabelled():
    terrace = np.array([shapely.box(2, -8, 6, -2), shapely.box(6, -8, 10, -2)])
    labels = RegisterLabels(terrace, shapely.box(0, -10, 12, 0), (0, 0), Grid(32636, 1.0))
    label = labels.label(Window(0, 0, 14, 10))
    assert label[4].tolist() == [
        *[NOT_ROOF] * 2,
        *[ROOF] * 3,
        ROOF | SEAM,
        *[ROOF] * 4,
        NOT_ROOF,
        NOT_ROOF,
        0,
        0,
    ]
    assert true_roofs(label).max() == 2


def test_ground_is_in_one_split_on_every_date(site):
    with Sources(site.images, site.register).tiles() as tiles:
        assert len({tile.source for tile in tiles}) == 2
        assert len({(t.outline, t.split) for t in tiles}) == len({t.outline for t in tiles})
        assert len({tile.name for tile in tiles}) == len(tiles)


def test_filling_names_open_ground_and_leaves_buildings_and_held_out_labels(tiles, tmp_path):
    filled = fill_labels(tiles, guess_of(load_model()), tiles.by_image, tmp_path, lambda _: None)
    for old, new in zip(tiles, filled, strict=True):
        before, after = tiles.read(old)[1], filled.read(new)[1]
        assert ((before == ROOF) == (after == ROOF)).all()
        assert after.all() and not (after & ~before).any()
        assert (after != before).any() == (old.split == "train")


def test_polygons_name_classes(site, tmp_path):
    roofs = site.buildings[0].geometry
    shapes = [*roofs, roofs.iloc[0].centroid.buffer(60)]
    polygons = geopandas.GeoDataFrame(
        {"cover": ["Building"] * len(roofs) + ["field"]}, geometry=shapes, crs=roofs.crs
    )
    polygons.to_file(path := tmp_path / "labels.gpkg")
    sources = Sources(site.images[:1], labels=path, class_column="cover")
    with sources.tiles() as tiles:
        values = np.concatenate(
            [tiles.read(first)[1].ravel() for first, *_ in tiles.by_image.values()]
        )
    assert set(np.unique(values & ANY)) == {0, ROOF, 8}

    polygons.assign(cover="lava").to_file(path)
    with pytest.raises(InputError, match=r"labels\.gpkg has the class 'lava'"), sources.tiles():
        pass
