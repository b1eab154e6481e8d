"""The authority's vector files, in numbered versions."""

import shapely
from fastapi import APIRouter
from geoalchemy2.shape import to_shape
from sqlmodel import col, select

from landwatch_analysis.site_layers import check_near
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.ids import content_id
from landwatch_contracts.manifest import FileSet, SiteName
from landwatch_contracts.messages import LayerUpdated
from landwatch_contracts.resources import LayerInfo
from landwatch_geo.layer_process import read_layer_capped
from landwatch_geo.options import LayerOptions
from landwatch_platform import keys
from landwatch_platform.site_plan import read_plan
from landwatch_platform.sources import sources_folder
from landwatch_platform.stored_surveys import latest_layers
from landwatch_platform.tables.portal import LayerVersion
from landwatch_portal.access import Admin, Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.routes.uploads import checked_options

router = APIRouter(prefix="/api/sites/{site}/layers", tags=["layers"])


@router.get("")
def list_layers(_: Inspector, site: SiteName, work: Committed) -> list[LayerInfo]:
    versions = select(LayerVersion).where(LayerVersion.site == site)
    rows = work.session.exec(versions.order_by(col(LayerVersion.kind), col(LayerVersion.number)))
    return [LayerInfo(**row.model_dump()) for row in rows]


@router.post("/{kind}")
def post_layer(
    caller: Admin, site: SiteName, kind: LayerKind, given: FileSet, work: Committed
) -> LayerInfo:
    """The first file is the layer, and the rest its sidecars. The findings are judged again."""
    options = checked_options(work, site, given, LayerOptions)
    with sources_folder(work, site, given.files) as folder:
        layer = read_layer_capped(kind, folder / given.files[0].name.partition("/")[0], options)
    if surveys := read_plan(work.session, site).active:
        check_near(layer, shapely.union_all([to_shape(s.row.outline) for s in surveys]))

    work.lock("layers", site, kind)
    number = latest_layers(work.session, site).get(kind, 0)
    row = work.session.get(LayerVersion, (site, kind, number))
    if row is None or row.version != layer.version:
        row = LayerVersion(
            site=site,
            kind=kind,
            number=number + 1,
            key=keys.layer(site, content_id(kind, number + 1, layer.version)),
            version=layer.version,
            name=layer.name,
            features=len(layer.frame),
            description=layer.description,
            files=[file.model_dump() for file in given.files],
            author=caller.name,
        )
        work.store.put(row.key, layer.to_bytes())
        work.session.add(row)
        work.publish(LayerUpdated(site=site, kind=kind, number=row.number))
    return LayerInfo(**row.model_dump())
