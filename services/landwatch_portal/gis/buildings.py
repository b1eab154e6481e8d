"""The collection `buildings`: each site's latest footprints, from the bucket."""

from collections.abc import Iterator

import numpy as np
import shapely
from geopandas import GeoDataFrame
from numpy.typing import NDArray

from landwatch_analysis.boundary import clip_to_boundary
from landwatch_analysis.site_layers import on_grid
from landwatch_contracts.enums import LayerKind
from landwatch_geo.grid import Grid
from landwatch_platform import keys
from landwatch_platform.frames import get_frame
from landwatch_platform.stored_surveys import load_layers
from landwatch_platform.tables.ledger_audit import Audit
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Work
from landwatch_portal.access import Caller
from landwatch_portal.drawing.memo import Memo
from landwatch_portal.gis.answers import Document, Page
from landwatch_portal.gis.catalogue import SHIFT_DEGREES, Flight, flights
from landwatch_portal.gis.fields import BUILDING_FIELDS, FeatureSearch
from landwatch_reports.geojson import feature_collection

_frames: Memo[GeoDataFrame] = Memo(500_000, lambda frame: len(frame) + 1000)


def search_buildings(work: Work, caller: Caller, search: FeatureSearch) -> Page:
    features: list[Document] = []
    matched = 0
    for frame, rows in _matches(work, caller, search):
        matched += len(rows)
        rows = rows[rows >= frame["id"].searchsorted(search.after, "right")]
        features += _features(frame.iloc[rows[: search.limit + 1 - len(features)]])
        if search.after and len(features) > search.limit:
            break
    return Page(features, None if search.after else matched)


def get_building(work: Work, caller: Caller, building: str) -> Document | None:
    for flight in latest_flights(work, caller):
        if building.startswith(flight.step.mapping):
            frame = buildings_of(work, flight)
            return next(iter(_features(frame[frame["id"] == building])), None)
    return None


def latest_flights(work: Work, caller: Caller, site: str | None = None) -> list[Flight]:
    """One a site, in the order of their buildings' ids."""
    latest = {flight.site: flight for flight in flights(work, caller, site)}
    return sorted(latest.values(), key=lambda flight: flight.step.mapping)


def buildings_of(work: Work, flight: Flight) -> GeoDataFrame:
    """Those of `buildings.geojson`, in WGS 84 and in order of id. Do not alter the frame."""
    step, layers = flight.step, work.session.get_one(Audit, flight.site).layers
    boundary = {kind: number for kind, number in layers.items() if kind == LayerKind.BOUNDARY}

    def load() -> GeoDataFrame:
        frame = get_frame(work.store, keys.footprints(step.mapping))
        frame["id"] = [f"{step.mapping}-{number:07}" for number in range(len(frame))]
        for layer in load_layers(work, flight.site, boundary).values():
            prepared = work.session.get_one(Preparation, step.preparation)
            ground = shapely.from_wkb(prepared.coverage_wkb)
            if (inside := on_grid(layer, ground, Grid(**prepared.grid))).intersects(ground).any():
                frame = clip_to_boundary(frame, inside)
                frame["area_m2"] = frame.area.round(1)
        day = step.date and step.date.isoformat()
        frame = frame.assign(site=flight.site, survey=step.survey, date=day)
        return frame[[*BUILDING_FIELDS, "geometry"]].to_crs(4326)

    return _frames.get((work.settings.s3_url, step, *boundary.values()), load)


def _matches(
    work: Work, caller: Caller, search: FeatureSearch
) -> Iterator[tuple[GeoDataFrame, NDArray[np.intp]]]:
    box, period = search.box, search.period
    for flight in latest_flights(work, caller, search.site):
        is_near = box is None or shapely.dwithin(box, flight.outline, SHIFT_DEGREES)
        is_ahead = flight.step.mapping >= search.after.partition("-")[0]
        if is_near and is_ahead and period.holds(flight.step.date):
            frame = buildings_of(work, flight)
            rows = np.arange(len(frame)) if box is None else frame.sindex.query(box, "intersects")
            yield frame, np.sort(rows)


def _features(frame: GeoDataFrame) -> list[Document]:
    return list(feature_collection(frame)["features"])
