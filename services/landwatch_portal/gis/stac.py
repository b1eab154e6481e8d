"""A STAC API: a collection for each site that the caller reaches, and an item for each survey."""

from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from landwatch_contracts.manifest import SiteName
from landwatch_platform import keys
from landwatch_platform.errors import NotFoundError
from landwatch_platform.work import Work
from landwatch_portal.access import Caller, Inspector
from landwatch_portal.dependencies import Committed
from landwatch_portal.gis import answers
from landwatch_portal.gis.answers import GEOJSON, Document, GeoJson, Links
from landwatch_portal.gis.catalogue import Flight, flights
from landwatch_portal.gis.ranges import relay_object
from landwatch_portal.gis.stac_items import COG, STAC_VERSION, collection_of, items_of
from landwatch_portal.gis.stac_search import ItemSearch, search_items

router = APIRouter(prefix="/stac", tags=["STAC"], route_class=answers.StandardRoute)
Linking = Annotated[Links, Depends()]
Asked = Annotated[ItemSearch, Query()]
CLASSES = [
    f"https://api.stacspec.org/v1.0.0/{name}"
    for name in ("core", "collections", "ogcapi-features", "item-search")
] + answers.FEATURES_CLASSES


@router.get("")
@router.get("/", include_in_schema=False)
def catalogue(caller: Inspector, links: Linking, work: Committed) -> Document:
    sites = dict.fromkeys(flight.site for flight in flights(work, caller))
    search = links.to("search", "/stac/search", GEOJSON)
    return {
        "type": "Catalog",
        "stac_version": STAC_VERSION,
        "id": "landwatch",
        "title": "Landwatch",
        "description": "Drone surveys, by site.",
        "conformsTo": CLASSES,
        "links": [
            links.to("self", "/stac"),
            links.to("root", "/stac"),
            links.to("service-desc", "/api/openapi.json", answers.OPENAPI.replace("3.0", "3.1")),
            links.to("conformance", "/stac/conformance"),
            links.to("data", "/stac/collections"),
            *(search | {"method": method} for method in ("GET", "POST")),
            *(links.to("child", f"/stac/collections/{site}") | {"title": site} for site in sites),
        ],
    }


@router.get("/conformance")
def stac_conformance(_: Inspector) -> Document:
    return {"conformsTo": CLASSES}


@router.get("/collections")
def list_site_collections(caller: Inspector, links: Linking, work: Committed) -> Document:
    by_site = groupby(flights(work, caller), lambda flight: flight.site)
    return {
        "collections": [collection_of(list(flown), links) for _, flown in by_site],
        "links": [links.to("self", "/stac/collections"), links.to("root", "/stac")],
    }


@router.get("/collections/{site}")
def site_collection(caller: Inspector, site: SiteName, links: Linking, work: Committed) -> Document:
    """It links its items too, for clients that walk a catalogue and do not search."""
    flown = _flown(work, caller, site)
    collection, path = collection_of(flown, links), f"/stac/collections/{site}/items"
    collection["links"] += [links.to("item", f"{path}/{f.step.survey}", GEOJSON) for f in flown]
    return collection


@router.get("/collections/{site}/items", response_class=GeoJson)
def site_items(
    caller: Inspector, site: SiteName, search: Asked, links: Linking, work: Committed
) -> GeoJson:
    _flown(work, caller, site)
    page = search_items(work, caller, search, links, site)
    own = [links.again("self"), links.to("root", "/stac")]
    own.append(links.to("collection", f"/stac/collections/{site}"))
    return answers.feature_page(page, search.limit, own, lambda n: links.again("next", after=n))


@router.get("/collections/{site}/items/{survey}", response_class=GeoJson)
def get_item(
    caller: Inspector, site: SiteName, survey: str, links: Linking, work: Committed
) -> GeoJson:
    return GeoJson(items_of(work, _flown(work, caller, site, survey), links)[0])


@router.get("/collections/{site}/items/{survey}/visual.tif", response_class=Response)
@router.head("/collections/{site}/items/{survey}/visual.tif", include_in_schema=False)
def get_visual(
    caller: Inspector, site: SiteName, survey: str, request: Request, work: Committed
) -> Response:
    """The survey's COG. It takes a `Range`."""
    [flight] = _flown(work, caller, site, survey)
    return relay_object(request, work.settings, keys.cog(flight.step.preparation), COG)


@router.get("/search", response_class=GeoJson)
def search_by_query(caller: Inspector, search: Asked, links: Linking, work: Committed) -> GeoJson:
    page = search_items(work, caller, search, links)
    own = [links.again("self"), links.to("root", "/stac")]
    return answers.feature_page(page, search.limit, own, lambda n: links.again("next", after=n))


@router.post("/search", response_class=GeoJson)
def search_by_body(
    caller: Inspector, search: ItemSearch, links: Linking, work: Committed
) -> GeoJson:
    def following(last: str) -> Document:
        how = {"method": "POST", "body": {"after": last}, "merge": True}
        return links.to("next", "/stac/search", GEOJSON) | how

    page = search_items(work, caller, search, links)
    return answers.feature_page(page, search.limit, [links.to("root", "/stac")], following)


def _flown(work: Work, caller: Caller, site: str, survey: str | None = None) -> list[Flight]:
    flown = [each for each in flights(work, caller, site) if survey in (None, each.step.survey)]
    if not flown:
        raise NotFoundError(f"{site} has no such finished survey in use.")
    return flown
