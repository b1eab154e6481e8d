import numpy as np
import pytest
import rasterio
from affine import Affine

from landwatch_contracts.errors import InputError
from tests.geo.imagery_forms import JPEG, TILED, UNPLACED
from tests.geo.scene import draw_scene, read_blocks

SCENE = draw_scene(resolution_m=0.25)
GREY = SCENE.pixels[..., :1]


def placed(size, x=330_000, y=3_400_000):
    return {"transform": Affine(size, 0, x, 0, -size, y)}


@pytest.mark.parametrize(
    ("pixels", "profile", "options", "message"),
    [
        (None, UNPLACED, {}, "no georeference.*--bounds"),
        (None, UNPLACED, {"centre": (31, 30)}, "no georeference.*--resolution"),
        (None, UNPLACED, {"bounds": (31.1, 30, 31, 30.1)}, "WEST,SOUTH,EAST,NORTH"),
        (None, UNPLACED, {"centre": (37, 127), "resolution_m": 0.3}, "longitude or easting first"),
        (None, UNPLACED, {"bounds": (330e3, 34e5, 331e3, 35e5)}, "not a place in EPSG:4326"),
        (None, {"crs": None}, {}, "which CRS.*--crs"),
        (None, {"crs": 'LOCAL_CS["site",UNIT["metre",1]]'}, {}, "which CRS.*--crs"),
        (None, {"crs": "EPSG:4326"}, {}, "not a place in EPSG:4326"),
        (None, {"crs": "EPSG:32630", **placed(0.25, -30, 40)}, {}, "OpenDroneMap's stand-in"),
        (None, placed(1.5), {}, r"too coarse.*1\.50 m"),
        (None, placed(0.005), {}, "too fine"),
        (None, placed(0.2), {}, "too small: 58 × 48 m"),
        (None, {"crs": "EPSG:32660", **placed(1, 833_900, 1000)}, {}, "crosses longitude 180"),
        (GREY, {}, {}, "no colour"),
        (GREY.repeat(3, axis=2), {}, {}, "no colour"),
        (SCENE.pixels * 0, {}, {}, "blank"),
        (SCENE.pixels * np.float32("nan"), {}, {}, "blank"),
    ],
)
def test_the_message_names_the_file_and_the_cause(tmp_path, pixels, profile, options, message):
    path = (SCENE if pixels is None else SCENE.with_pixels(pixels)).write(
        tmp_path / "x.tif", **profile
    )
    with pytest.raises(InputError, match=message) as raised:
        read_blocks([path], tmp_path, **options)
    assert "x.tif" in str(raised.value)


def test_a_raw_photo_is_refused_even_with_a_place(tmp_path):
    tags = {"EXIF_FocalLength": "(4.5)", "EXIF_Make": "DJI"}
    path = SCENE.write(tmp_path / "DJI_0001.JPG", driver="JPEG", tags=tags, **UNPLACED)
    with pytest.raises(InputError, match=r"raw photo.*OpenDroneMap"):
        read_blocks([path], tmp_path, centre=(31, 30), resolution_m=0.3)


def test_options_never_move_a_file_that_has_its_own_place(tmp_path):
    path = SCENE.write(tmp_path / "x.tif")
    moved = read_blocks([path], tmp_path, crs="EPSG:5186", bounds=(0, 0, 99, 99))
    assert moved.keys() == read_blocks([path], tmp_path).keys()


@pytest.mark.parametrize("share", [0, 0.01, 0.6, 0.97])
@pytest.mark.parametrize(
    ("name", "profile"),
    [
        ("plain.tif", {}),
        ("deflate.tif", {"compress": "DEFLATE", **TILED}),
        ("jpeg.tif", JPEG | TILED),
        ("cog.tif", {"driver": "COG", "blocksize": 128}),
        ("x.jpg", {"driver": "JPEG"}),
        ("x.png", {"driver": "PNG"}),
        ("x.jp2", {"driver": "JP2OpenJPEG"}),
    ],
)
def test_a_file_that_is_cut_short_fails_cleanly(tmp_path, name, profile, share):
    path = SCENE.write(tmp_path / name, **profile)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=f"{name} is .*damaged"):
        read_blocks([path], tmp_path)


@pytest.mark.parametrize(
    ("side", "size_m", "layout", "message"),
    [
        (400_000, 0.1, {"tiled": True, "blockxsize": 4096, "blockysize": 4096}, "the limit is"),
        (60_000, 1, {"tiled": True, "blockxsize": 4096, "blockysize": 4096}, "3,6.. km²"),
        (30_000, 0.1, {"tiled": True, "blockxsize": 20_000, "blockysize": 20_000}, "too large"),
        (100_000, 0.1, {"tiled": True, "blockxsize": 4096, "blockysize": 4096}, "blank"),
    ],
)
def test_a_small_file_that_claims_a_vast_picture(tmp_path, side, size_m, layout, message):
    size = {"width": side, "height": side, "count": 3, "dtype": "uint8", "sparse_ok": True}
    rasterio.open(
        tmp_path / "x.tif", "w", crs=SCENE.crs, **placed(size_m), **size, **layout
    ).close()
    with pytest.raises(InputError, match=message):
        read_blocks([tmp_path / "x.tif"], tmp_path)


def test_tiles_of_places_far_apart_are_refused(tmp_path):
    paths = [SCENE.write(tmp_path / f"{y} 2026-03-01.tif", **placed(1, y=y)) for y in (3e6, 4e6)]
    with pytest.raises(InputError, match="200 km"):
        read_blocks(paths, tmp_path)


def test_a_garbled_jpeg_tile_is_not_taken_for_ground(tmp_path):
    data = bytearray((path := SCENE.write(tmp_path / "x.tif", **JPEG, **TILED)).read_bytes())
    data[5000:7000] = bytes(2000)
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_blocks([path], tmp_path)
