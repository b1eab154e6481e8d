import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine

from landwatch_geo.cog import write_cog
from landwatch_geo.coverage import trace_coverage
from landwatch_geo.imagery import open_orthophoto
from tests.geo.imagery_forms import RGBA, with_alpha
from tests.geo.scene import GRID, Scene, draw_scene, read_around, read_blocks


@pytest.mark.parametrize(("own_m", "kept_m"), [(0.06, 0.1), (0.2, 0.2)])
def test_the_cog_shows_the_survey_where_alignment_put_it(tmp_path, own_m, kept_m):
    scene = draw_scene((120, 60), own_m)
    off = Scene(scene.pixels, Affine.translation(3, -2) @ scene.transform, scene.crs)
    cog = tmp_path / "cog.tif"
    write_cog(open_orthophoto([with_alpha(off).write(tmp_path / "x.tif", **RGBA)]), cog, (3, -2))

    with rasterio.open(cog) as dataset:
        assert dataset.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert (dataset.crs.to_epsg(), bool(dataset.overviews(1))) == (3857, True)
    assert open_orthophoto([cog]).resolution_m == pytest.approx(kept_m, 0.01)
    seen = trace_coverage(read_blocks([cog], tmp_path), GRID)
    assert shapely.hausdorff_distance(seen, scene.outline) < 0.7
    clean = read_around(scene, [scene.write(tmp_path / "clean.tif")], tmp_path)
    assert (
        np.abs(read_around(scene, [cog], tmp_path) - clean.astype(int))[60:-60, 60:-60].mean() < 3
    )
