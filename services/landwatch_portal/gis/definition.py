"""The OpenAPI 3.0 document of `/ogc`. GIS clients read page sizes and filters from it."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

from landwatch_contracts.enums import Kind, Status, Verdict
from landwatch_portal.gis.answers import GEOJSON, JSON, Document
from landwatch_portal.gis.query import MOST_ITEMS, Search

_TEXT = {"type": "string"}
_DEFAULT_LIMIT = Search.model_fields["limit"].default
_SCHEMAS: dict[str, Document] = {
    "limit": {"type": "integer", "minimum": 1, "maximum": MOST_ITEMS, "default": _DEFAULT_LIMIT},
    "bbox": {"type": "array", "minItems": 4, "maxItems": 6, "items": {"type": "number"}},
    "kind": _TEXT | {"enum": list(Kind)},
    "verdict": _TEXT | {"enum": list(Verdict)},
    "status": _TEXT | {"enum": list(Status)},
}


def api_definition(address: str, parameters: Mapping[str, Iterable[str]]) -> Document:
    """`parameters` are the names that each collection's items take."""
    paths = {path: _operation(JSON) for path in ("/", "/conformance", "/collections")}
    feature = {"name": "featureId", "in": "path", "required": True, "schema": _TEXT}
    for collection, names in parameters.items():
        path = f"/collections/{collection}"
        paths[path] = _operation(JSON)
        paths[f"{path}/items"] = _operation(GEOJSON, *map(_parameter, names))
        paths[f"{path}/items/{{featureId}}"] = _operation(GEOJSON, feature)
    return {
        "openapi": "3.0.3",
        "info": {"title": "Landwatch features", "version": version("landwatch")},
        "servers": [{"url": address}],
        "paths": paths,
        "components": {
            "parameters": {"limit": _parameter("limit")},
            "securitySchemes": {
                way: {"type": "http", "scheme": way} for way in ("bearer", "basic")
            },
        },
        "security": [{"bearer": []}, {"basic": []}],
    }


def _parameter(name: str) -> Document:
    form = {"in": "query", "required": False, "style": "form", "explode": False}
    return {"name": name, **form, "schema": _SCHEMAS.get(name, _TEXT)}


def _operation(media_type: str, *parameters: Document) -> Document:
    refusals = {"400": "Bad parameter", "401": "No token", "403": "No rights", "404": "Not found"}
    responses = {
        "200": {"description": "Found", "content": {media_type: {"schema": {"type": "object"}}}},
        **{status: {"description": words} for status, words in refusals.items()},
    }
    return {"get": {"parameters": list(parameters), "responses": responses}}
