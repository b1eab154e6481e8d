"""Loads each overlay of a site once, from the bucket or the database."""

from collections.abc import Callable, Collection

import numpy as np
import pandas
import shapely
from geopandas import GeoDataFrame
from sqlalchemy import func, select
from sqlmodel import col

from landwatch_contracts.enums import EntryResult
from landwatch_geo.layer import Layer
from landwatch_geo.patches import patch_outline
from landwatch_platform import keys
from landwatch_platform.frames import get_frame
from landwatch_platform.tables.change_detect import Comparison
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import LayerVersion
from landwatch_platform.tables.preprocess import Mapping, Preparation
from landwatch_platform.work import Work
from landwatch_portal.drawing.memo import Memo
from landwatch_portal.drawing.shapes import Rows, Shapes
from landwatch_portal.legend import CLOSED, PATCH_SSIM, STYLES, Overlay
from landwatch_portal.map_state import MapState
from landwatch_portal.standing import closed_findings

_shapes: Memo[Shapes] = Memo(1_500_000, lambda shapes: len(shapes) + 1000)
_finding_styles: Memo[Rows] = Memo(16)


def shapes_of(work: Work, state: MapState, overlay: Overlay, survey: str | None) -> Shapes:
    def kept(key: object, load: Callable[[], GeoDataFrame]) -> Shapes:
        named = work.settings.s3_url, state.site, overlay, key
        return _shapes.get(named, lambda: Shapes(load(), list(STYLES[overlay])))

    if overlay is Overlay.FINDINGS:
        return kept(state.judgement, lambda: _findings(work, state.site))
    if overlay is Overlay.FOOTPRINTS:
        mapping = state.step(survey).mapping
        return kept(mapping, lambda: _footprints(work, mapping))
    if overlay is Overlay.PATCHES:
        comparison = state.step(survey).comparison
        return kept(comparison, lambda: _patches(work, comparison))
    if overlay is Overlay.REGISTER and state.has_entries:
        return kept(state.audit, lambda: _entries(work, state.audit))
    number = state.layer(overlay)
    return kept(number, lambda: _layer(work, state.site, overlay, number))


def styles_of(
    work: Work, state: MapState, overlay: Overlay, shapes: Shapes, hidden: Collection[str]
) -> Rows:
    """Each shape's, or -1 if it is hidden. A review changes it with no outline loaded again."""
    names, styles = list(STYLES[overlay]), shapes.styles

    def load() -> Rows:
        is_closed = shapes.table["id"].isin(closed_findings(work.session, state.site))
        return np.where(is_closed, names.index(CLOSED), shapes.styles)

    if overlay is Overlay.FINDINGS:
        styles = _finding_styles.get((shapes.serial, state.reviews()), load)
    return np.array([-1 if name in hidden else n for n, name in enumerate(names)])[styles]


def _findings(work: Work, site: str) -> GeoDataFrame:
    columns = col(Finding.id), col(Finding.kind), col(Finding.verdict)
    standing = col(Finding.site) == site, col(Finding.withdrawn_at).is_(None)
    wkb = func.ST_AsBinary(Finding.geometry)
    rows = work.session.execute(select(*columns, wkb).where(*standing)).all()
    table = pandas.DataFrame(rows, columns=["id", "kind", "style", "wkb"])
    return GeoDataFrame(table, geometry=shapely.from_wkb(table.pop("wkb").to_numpy()), crs=4326)


def _footprints(work: Work, mapping: str) -> GeoDataFrame:
    frame = get_frame(work.store, keys.footprints(mapping))
    return frame[["area_m2", "confidence", "geometry"]].assign(style="footprint")


def _patches(work: Work, comparison: str) -> GeoDataFrame:
    row = work.session.get_one(Comparison, comparison)
    prepared = work.session.get_one(
        Preparation, work.session.get_one(Mapping, row.mapping).preparation
    )
    ground = shapely.from_wkb(prepared.coverage_wkb)
    likeness: dict[str, float] = row.summary["patch_ssim"]
    styles = [next(s for s, below in PATCH_SSIM.items() if x < below) for x in likeness.values()]
    return GeoDataFrame(
        {"patch": list(likeness), "likeness": list(likeness.values()), "style": styles},
        geometry=[patch_outline(name) & ground for name in likeness],
        crs=prepared.grid["epsg"],
    )


def _entries(work: Work, audit: str) -> GeoDataFrame:
    frame = get_frame(work.store, keys.register_entries(audit))
    return frame[["register_id", "geometry"]].assign(style=frame["result"])


def _layer(work: Work, site: str, overlay: Overlay, number: int) -> GeoDataFrame:
    row = work.session.get_one(LayerVersion, (site, overlay.value, number))
    frame = Layer.from_bytes(work.store.get(row.key)).frame
    if overlay is Overlay.ZONES:
        buildable = frame.pop("buildable").astype(object)
        styles = buildable.map({True: "buildable", False: "forbidden"}).fillna("unknown")
        return frame.assign(style=styles)
    if overlay is Overlay.ASSETS:
        metric = frame.to_crs(frame.estimate_utm_crs())
        buffers = metric.assign(geometry=metric.buffer(metric["buffer_m"]), style="buffer")
        return pandas.concat([metric.assign(style="asset"), buffers])
    if overlay is Overlay.REGISTER:
        return frame.assign(style=EntryResult.NOT_SEEN)
    return frame.assign(style=next(iter(STYLES[overlay])))
