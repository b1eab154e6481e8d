"""A site as a STAC collection, and a survey as an item."""

from collections.abc import Sequence

import shapely
from sqlalchemy.orm import defer
from sqlmodel import col, select

from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.preprocess import Cog, Preparation
from landwatch_platform.work import Work
from landwatch_portal.gis.answers import GEOJSON, Document, Links
from landwatch_portal.gis.catalogue import Flight, extent_of

STAC_VERSION = "1.1.0"
COG = "image/tiff; application=geotiff; profile=cloud-optimized"


def collection_of(flown: Sequence[Flight], links: Links) -> Document:
    site = flown[0].site
    return {
        "type": "Collection",
        "stac_version": STAC_VERSION,
        "id": site,
        "title": site,
        "description": "The surveys of one site.",
        "license": "other",
        "extent": extent_of(flown),
        "links": [
            links.to("self", f"/stac/collections/{site}"),
            links.to("root", "/stac"),
            links.to("parent", "/stac"),
            links.to("items", f"/stac/collections/{site}/items", GEOJSON),
        ],
    }


def items_of(work: Work, flown: Sequence[Flight], links: Links) -> list[Document]:
    ids = [flight.step.preparation for flight in flown]
    details = (
        select(Preparation, Survey, Cog.preparation)
        .join(Survey)
        .outerjoin(Cog)
        .where(col(Preparation.id).in_(ids))
        .options(defer(Preparation.coverage_wkb))  # type: ignore[arg-type]
    )
    rows = {row[0].id: row for row in work.session.exec(details)}
    return [_item(flight, links, *rows[flight.step.preparation]) for flight in flown]


def _item(
    flight: Flight, links: Links, prepared: Preparation, survey: Survey, cog: str | None
) -> Document:
    site, day = flight.site, flight.step.date
    parent = f"/stac/collections/{site}"
    path = f"{parent}/items/{survey.id}"
    flown = day or survey.received_at.date()
    visual = {
        "href": links.address(f"{path}/visual.tif"),
        "type": COG,
        "title": "Orthophoto, in Web Mercator",
        "roles": ["visual", "data"],
    }
    return {
        "type": "Feature",
        "stac_version": STAC_VERSION,
        "id": survey.id,
        "collection": site,
        "bbox": flight.outline.bounds,
        "geometry": shapely.orient_polygons(flight.outline).__geo_interface__,
        "properties": {
            "title": survey.name,
            "datetime": f"{flown}T00:00:00Z",
            "start_datetime": f"{flown}T00:00:00Z",
            "end_datetime": f"{flown}T23:59:59Z",
            "gsd": prepared.quality["resolution_m"],
            "landwatch:dated": day is not None,
            "landwatch:revision": survey.revision,
            "landwatch:quality": prepared.quality,
            "landwatch:alignment": prepared.alignment,
            "landwatch:sha256": {file["name"]: file["sha256"] for file in survey.files},
        },
        "assets": {"visual": visual} if cog else {},
        "links": [
            links.to("self", path, GEOJSON),
            links.to("root", "/stac"),
            links.to("parent", parent),
            links.to("collection", parent),
        ],
    }
