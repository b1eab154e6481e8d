"""OGC API Features, part 1: findings and buildings, of the sites that the caller reaches."""

from enum import StrEnum
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import JSONResponse

from landwatch_platform.errors import NotFoundError
from landwatch_portal.access import Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.gis import answers
from landwatch_portal.gis.answers import GEOJSON, Document, GeoJson, Links, Page
from landwatch_portal.gis.buildings import get_building, search_buildings
from landwatch_portal.gis.catalogue import Flight, extent_of, flights
from landwatch_portal.gis.definition import api_definition
from landwatch_portal.gis.fields import BUILDING_FIELDS, FINDING_FIELDS, FeatureSearch
from landwatch_portal.gis.findings import FindingSearch, get_finding, search_findings

router = APIRouter(prefix="/ogc", tags=["OGC API Features"], route_class=answers.StandardRoute)
Linking = Annotated[Links, Depends()]
SCHEMA = "application/schema+json"


class Collection(StrEnum):
    FINDINGS = "findings"
    BUILDINGS = "buildings"


DESCRIPTIONS = {
    Collection.FINDINGS: "What needs attention, dated by the survey that first showed it.",
    Collection.BUILDINGS: "The footprints in each site’s latest survey.",
}


@router.get("")
@router.get("/", include_in_schema=False)
def landing_page(_: Inspector, links: Linking) -> Document:
    return {
        "title": "Landwatch",
        "description": "Findings and buildings from drone surveys.",
        "links": [
            links.to("self", "/ogc"),
            links.to("service-desc", "/ogc/api", answers.OPENAPI),
            links.to("conformance", "/ogc/conformance"),
            links.to("data", "/ogc/collections"),
        ],
    }


@router.get("/conformance")
def conformance(_: Inspector) -> Document:
    return {"conformsTo": answers.FEATURES_CLASSES}


@router.get("/api")
def definition(_: Inspector, links: Linking) -> JSONResponse:
    searches = {Collection.FINDINGS: FindingSearch, Collection.BUILDINGS: FeatureSearch}
    names = {str(name): list(search.model_fields) for name, search in searches.items()}
    return JSONResponse(api_definition(links.address("/ogc"), names), media_type=answers.OPENAPI)


@router.get("/collections")
def list_collections(caller: Inspector, links: Linking, work: Committed) -> Document:
    flown = flights(work, caller)
    return {
        "links": [links.to("self", "/ogc/collections")],
        "collections": [_describe(each, flown, links) for each in Collection],
    }


@router.get("/collections/findings/items", response_class=GeoJson)
def finding_items(
    caller: Inspector, search: Annotated[FindingSearch, Query()], links: Linking, work: Committed
) -> GeoJson:
    return _page(search_findings(work, caller, search), search, links)


@router.get("/collections/buildings/items", response_class=GeoJson)
def building_items(
    caller: Inspector, search: Annotated[FeatureSearch, Query()], links: Linking, work: Committed
) -> GeoJson:
    return _page(search_buildings(work, caller, search), search, links)


@router.get("/collections/{collection}")
def get_collection(caller: Inspector, collection: str, links: Linking, work: Committed) -> Document:
    return _describe(_known(collection), flights(work, caller), links)


@router.get("/collections/{collection}/schema")
def get_schema(_: Inspector, collection: str, links: Linking) -> JSONResponse:
    """Of a feature whose values are all there. GDAL takes its columns' types from it."""
    fields = FINDING_FIELDS if _known(collection) is Collection.FINDINGS else BUILDING_FIELDS
    fields = {name: kind for name, kind in fields.items() if name != "id"}  # GDAL adds its own.
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$id": links.address(f"/ogc/collections/{collection}/schema"),
        "type": "object",
        "properties": {
            "type": {"type": "string", "enum": ["Feature"]},
            "properties": {"type": "object", "properties": fields},
        },
    }
    return JSONResponse(schema, media_type=SCHEMA)


@router.get("/collections/{collection}/items/{feature}", response_class=GeoJson)
def get_feature(
    caller: Inspector, collection: str, feature: str, links: Linking, work: Committed
) -> GeoJson:
    find = get_finding if _known(collection) is Collection.FINDINGS else get_building
    if (found := find(work, caller, feature)) is None:
        raise NotFoundError(f"There is no such feature among the {collection}.")
    parent = links.to("collection", f"/ogc/collections/{collection}")
    return GeoJson(found | {"links": [links.again("self"), parent]})


def _known(collection: str) -> Collection:
    if collection not in list(Collection):
        raise NotFoundError(f"The collections are {' and '.join(Collection)}.")
    return Collection(collection)


def _describe(collection: Collection, flown: list[Flight], links: Links) -> Document:
    path = f"/ogc/collections/{collection}"
    return {
        "id": collection,
        "title": collection.capitalize(),
        "description": DESCRIPTIONS[collection],
        "itemType": "feature",
        "crs": [answers.CRS84],
        **({"extent": extent_of(flown)} if flown else {}),
        "links": [
            links.to("self", path),
            links.to("items", f"{path}/items", GEOJSON),
            links.to("describedby", f"{path}/schema", SCHEMA),
        ],
    }


def _page(page: Page, search: FeatureSearch, links: Links) -> GeoJson:
    own = [links.again("self")]
    return answers.feature_page(
        page, search.limit, own, lambda last: links.again("next", after=last)
    )
