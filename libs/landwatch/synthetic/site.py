"""Drawing a synthetic site into files."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from affine import Affine
from geopandas import GeoDataFrame
from numpy.typing import NDArray
from pyproj import Transformer

from landwatch.synthetic.canvas import Canvas
from landwatch.synthetic.events import DEFAULT_EVENTS, Event, Truth, play
from landwatch.synthetic.layers import site_layers
from landwatch.synthetic.photograph import photograph
from landwatch.synthetic.plan import lay_out
from landwatch_contracts.enums import LayerKind
from landwatch_geo.grid import Grid

NAME = "synthetic-delta"
DATES = (datetime.date(2026, 3, 1), datetime.date(2026, 7, 1))
GROUND_LEVEL_M = 8.0


@dataclass(frozen=True)
class SyntheticSite:
    """The files, oldest first, and the truth, which is in the UTM zone of the first survey."""

    images: list[Path]
    dsms: list[Path]
    zones: Path
    register: Path
    assets: Path
    parcels: Path
    shifts_m: list[tuple[float, float]]
    """How far east and north of the truth each survey's georeference puts it."""
    findings: GeoDataFrame
    """What a perfect run with all layers finds: `kind`, `verdict`, and the first `survey`."""
    buildings: list[GeoDataFrame]
    """Each survey's houses, with `floors` and `stage`. An extension is a row of its own."""


def draw_site(
    folder: Path,
    *,
    seed: int = 1,
    dates: Sequence[datetime.date] = DATES,
    size_m: float | tuple[float, float] = (300, 240),
    resolution_m: float = 0.2,
    centre: tuple[float, float] = (31.12, 30.86),
    events: Sequence[Event] = DEFAULT_EVENTS,
    shifts_m: Sequence[tuple[float, float]] | None = None,
    seasons: bool = True,
    dsms: bool = False,
) -> SyntheticSite:
    """Writes a GeoTIFF a date, and the layers as GeoJSON. The same arguments give the same pixels.

    `size_m` is a side, or width and height; `centre` is longitude and latitude. Without `shifts_m`,
    one a date, each survey after the first lies 2 to 4 m off. With `seasons` every field is
    ploughed or sown anew between surveys. It needs about 100 bytes of memory a pixel.
    """
    width_m, height_m = size_m if isinstance(size_m, tuple) else (size_m, size_m)
    shape = round(height_m / resolution_m), round(width_m / resolution_m)
    crs = Grid.at(*centre, resolution_m).crs
    origin = Transformer.from_crs(4326, crs, always_xy=True).transform(*centre)
    rng = np.random.default_rng(seed)
    turn = Affine.rotation(rng.uniform(8, 22) * rng.choice([-1, 1]))
    to_map = Affine.translation(*np.round(origin)) @ turn
    pixels_to_map = Affine.translation(*np.round(origin) + np.array([-width_m, height_m]) / 2)
    pixels_to_map @= Affine.scale(resolution_m, -resolution_m)

    view = shapely.box(-width_m / 2, -height_m / 2, width_m / 2, height_m / 2)
    plan = lay_out(shapely.affinity.affine_transform(view, (~turn).to_shapely()), rng)
    history = play(plan, events, len(dates), rng)
    shifts = list(shifts_m or [_drift(seed, index) for index in range(len(dates))])

    folder.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(shape, ~pixels_to_map @ to_map, seed)
    images, surface_models = [], []
    for index, (date, scene, shift) in enumerate(zip(dates, history.scenes, shifts, strict=True)):
        season = np.random.default_rng([seed, 1, index if seasons else 0])
        weather = np.random.default_rng([seed, 2, index])
        place = {"crs": crs, "transform": Affine.translation(*shift) @ pixels_to_map}
        images.append(folder / f"{NAME}_{date}.tif")
        jpeg = {"compress": "jpeg", "photometric": "ycbcr", "jpeg_quality": 92}
        _write(images[-1], photograph(canvas, scene, season, weather), place | jpeg)
        dsm = folder / f"{NAME}_{date}_dsm.tif"
        dsm.unlink(missing_ok=True)  # An earlier drawing's would be read with this image.
        if dsms:
            # Flights without ground control disagree about the level of the ground, too.
            level_m = GROUND_LEVEL_M + (weather.uniform(-1.5, 1.5) if index else 0)
            error = weather.standard_normal(shape, np.float32) * 0.04
            surface_models.append(dsm)
            _write(dsm, (canvas.height + error + level_m)[None], place)

    def placed(table: Any) -> GeoDataFrame:
        frame = GeoDataFrame(table, geometry="geometry")
        return frame.set_geometry(frame.affine_transform(to_map.to_shapely()), crs=crs)

    layers = {kind: folder / f"{kind}.geojson" for kind in LayerKind}
    for kind, table in site_layers(plan, history.register).items():
        placed(table).to_crs(4326).to_file(layers[kind], layer=f"{NAME} {kind}")
    houses = [
        {
            "floors": [house.floors for house in scene.houses],
            "stage": [house.stage.name.lower() for house in scene.houses],
            "geometry": [house.outline for house in scene.houses],
        }
        for scene in history.scenes
    ]
    return SyntheticSite(
        images=images,
        dsms=surface_models,
        zones=layers[LayerKind.ZONES],
        register=layers[LayerKind.REGISTER],
        assets=layers[LayerKind.ASSETS],
        parcels=layers[LayerKind.PARCELS],
        shifts_m=shifts,
        findings=placed(
            {key: [getattr(f, key) for f in history.findings] for key in Truth._fields}
        ),
        buildings=[placed(table) for table in houses],
    )


def _drift(seed: int, index: int) -> tuple[float, float]:
    rng = np.random.default_rng([seed, 3, index])
    length_m, angle = rng.uniform(2, 4) if index else 0, rng.uniform(0, 2 * np.pi)
    return round(float(length_m * np.cos(angle)), 2), round(float(length_m * np.sin(angle)), 2)


def _write(path: Path, bands: NDArray[Any], profile: Mapping[str, Any]) -> None:
    count, height, width = bands.shape
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=bands.dtype, tiled=True, **profile
    ) as file:
        file.write(bands)
        file.update_tags(TIFFTAG_IMAGEDESCRIPTION="Synthetic: drawn by Landwatch, not a real place")
