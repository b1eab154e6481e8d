"""The results of a site of several small blocks, made without the model."""

import datetime

import numpy as np
import shapely
from geopandas import GeoDataFrame

from landwatch_analysis.findings import COLUMNS
from landwatch_analysis.results import GroundSummary, RegisterAudit, SiteResults
from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import NO_DATA, LandCover
from landwatch_geo.alignment import Alignment
from landwatch_geo.grid import Grid
from landwatch_geo.layer import Layer
from landwatch_geo.patches import patch_names
from landwatch_geo.quality import Quality
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window

GRID = Grid(32636, 0.5, block_px=128)
EXTENT = Window(640_050, -6_830_250, 640_450, -6_829_950)
WEST, SOUTH, EAST, NORTH = GRID.outline(EXTENT).bounds


def box(left, top, right, bottom):
    """In pixels from the north-west corner."""
    return shapely.box(WEST + left / 2, NORTH - bottom / 2, WEST + right / 2, NORTH - top / 2)


HOUSE = box(60, 30, 100, 60)
"""It lies on the corner of four blocks."""


def classes(built):
    pixels = np.full(EXTENT.shape, LandCover.FIELD, np.uint8)
    pixels[200:220] = LandCover.WATER
    pixels[280:, 300:] = NO_DATA
    if built:
        pixels[30:60, 60:100] = LandCover.BUILDING
    return pixels


def survey(month, built):
    truth = classes(built)
    cover = np.dstack([truth, truth * 0, truth * 0, truth * 0 + 200])
    image = np.where(
        (truth == LandCover.BUILDING)[..., None], (200, 40, 40, 255), (60, 120, 60, 255)
    )
    blocks = []
    for pixels in (image.astype(np.uint8), cover):
        whole = Raster(pixels * (truth != NO_DATA)[..., None], EXTENT)
        blocks.append({b: whole.cropped(GRID.window_of(b)) for b in GRID.blocks_in(EXTENT)})
    return MappedSurvey(
        id=f"survey-{month}",
        name=f"flight-{month}.tif",
        date=datetime.date(2026, month, 1),
        grid=GRID,
        coverage=GRID.outline(EXTENT).difference(box(300, 280, 400, 300)),
        quality=Quality(resolution_m=0.1),
        alignment=Alignment(state="aligned", east_m=3, north_m=-4, residual_m=0.1, tie_points=50)
        if built
        else Alignment(),
        image=blocks[0],
        cover=blocks[1],
        heights={},
        read_footprints=lambda: frame([HOUSE] * built, area_m2=300.0, confidence=0.9),
    )


def frame(geometries, **columns):
    return GeoDataFrame(geometry=list(geometries), crs=GRID.crs).assign(**columns)


def findings(geometries, **columns):
    usual = dict.fromkeys(COLUMNS[:-1]) | {
        "id": [f"F{number}" for number in range(len(geometries))],
        "kind": "new_building",
        "verdict": "illegal",
        "rule": "forbidden_ground",
        "reason": "A new building on forbidden ground.",
        "area_m2": [geometry.area for geometry in geometries],
        "confidence": 0.9,
        "patch": "E640N6830-21",
        "before_survey": "survey-3",
        "after_survey": "survey-7",
        "added_height_m": np.nan,
    }
    return frame(geometries, **usual | columns)


def layer(kind, geometries, name="layer.gpkg", **columns):
    ids = [str(number) for number in range(len(geometries))]
    return Layer(kind, "v1", name, frame(geometries, id=ids, name=None, **columns).to_crs(4326))


def register_audit():
    places = [box(200, 30, 220, 50), box(240, 30, 260, 50), box(320, 284, 330, 294)]
    entries = frame(
        places, register_id=["A", "B", "C"], result=["confirmed", "missing", "not_seen"]
    )
    corrected = frame([places[0], HOUSE], register_id=["A", None], action=["kept", "added"])
    return RegisterAudit(entries, corrected, 1.5, 0.0)


def site_results(**changes):
    before = GroundSummary(class_areas_m2={"field": 27_500}, transitions_m2={}, patch_ssim={})
    after = GroundSummary(
        class_areas_m2={"building": 300, "field": 27_200, "water": 2000},
        transitions_m2={"field": {"building": 300, "field": 27_200}, "water": {"water": 2000}},
        patch_ssim={patch_names([WEST + 40], [NORTH - 20])[0]: 0.62},
    )
    usual = {
        "name": "Kafr Test",
        "model": "default 0123",
        "surveys": [survey(3, False), survey(7, True)],
        "summaries": {"survey-3": before, "survey-7": after},
        "findings": findings([HOUSE]),
        "register": None,
        "layers": {},
        "stage_seconds": {"segment": 1.25},
    }
    return SiteResults(**usual | changes)
