"""The forms of answer that both standards share: links, pages and refusals."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from landwatch_platform.tables.columns import now

JSON = "application/json"
GEOJSON = "application/geo+json"
OPENAPI = "application/vnd.oai.openapi+json;version=3.0"
CRS84 = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"
FEATURES_CLASSES = [
    f"http://www.opengis.net/spec/ogcapi-features-1/1.0/conf/{name}" for name in ("core", "geojson")
]

Document = dict[str, Any]


class Page(NamedTuple):
    features: list[Document]
    """In order of id. One more than was asked for, if another page follows."""
    matched: int | None


class GeoJson(JSONResponse):
    media_type = GEOJSON


class StandardRoute(APIRoute):
    """Refuses a bad parameter with 400 and an exception document, as the standards require."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        handle: Callable[[Request], Awaitable[Response]] = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                faults = "; ".join(f"{f['loc'][-1]}: {f['msg']}" for f in error.errors())
                refusal = {"code": "InvalidParameterValue", "description": faults}
                return Response(json.dumps(refusal), 400, media_type=JSON)

        return handle_or_refuse


class Links:
    """They lead back to the host that was asked, so a client sends its token to no other."""

    def __init__(self, request: Request) -> None:
        self._request = request
        public = request.app.state.backends.settings.public_url
        is_public = urlsplit(public).netloc == request.headers.get("host")
        self._base = (public if is_public else str(request.base_url)).rstrip("/")

    def address(self, path: str, **query: str) -> str:
        return f"{self._base}{quote(path)}{'?' if query else ''}{urlencode(query)}"

    def to(self, rel: str, path: str, media_type: str = JSON, **query: str) -> Document:
        return {"rel": rel, "type": media_type, "href": self.address(path, **query)}

    def again(self, rel: str, **changes: str) -> Document:
        """This request, with some parameters changed."""
        kept = [pair for pair in self._request.query_params.multi_items() if pair[0] not in changes]
        link = self.to(rel, self._request.scope["path"], GEOJSON)
        query = urlencode([*kept, *changes.items()])
        return link | {"href": f"{link['href']}?{query}" if query else link["href"]}


def feature_page(
    page: Page, limit: int, links: list[Document], following: Callable[[str], Document]
) -> GeoJson:
    features = page.features[:limit]
    if len(page.features) > limit:
        links = [*links, following(features[-1]["id"])]
    return GeoJson(
        {
            "type": "FeatureCollection",
            "timeStamp": f"{now():%Y-%m-%dT%H:%M:%SZ}",
            **({} if page.matched is None else {"numberMatched": page.matched}),
            "numberReturned": len(features),
            "links": links,
            "features": features,
        }
    )
