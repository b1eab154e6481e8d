"""Passes an object, or a range of it, through the portal, so that its access rules hold."""

import re
from collections.abc import Iterator
from functools import cache

import httpx
from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from landwatch_platform.errors import NotFoundError, OutageError
from landwatch_platform.settings import Settings
from landwatch_platform.signed_urls import url_to_read

PASSED_ON = ("accept-ranges", "content-length", "content-range", "etag", "last-modified")
_ONE_RANGE = re.compile(r"bytes=([0-9]{1,15}-[0-9]{0,15}|-[0-9]{1,15})")


def relay_object(request: Request, settings: Settings, key: str, media_type: str) -> Response:
    """As HTTP allows, any `Range` but a single one is ignored."""
    wanted = request.headers.get("range", "")
    ranged = {"range": wanted} if _ONE_RANGE.fullmatch(wanted) else {}
    asking = _client().build_request("GET", url_to_read(settings, key), headers=ranged)
    try:
        answer = _client().send(asking, stream=True)
    except httpx.TransportError:
        raise OutageError("The object store does not answer.") from None
    headers = {name: answer.headers[name] for name in PASSED_ON if name in answer.headers}
    if answer.is_success and request.method == "GET":
        return StreamingResponse(_body(answer), answer.status_code, headers, media_type)
    answer.close()
    if answer.is_success:
        return Response(None, answer.status_code, headers, media_type)
    if answer.status_code == 404:
        raise NotFoundError("This survey's COG is not written yet, or no longer kept.")
    if answer.status_code in (400, 416):
        return Response(None, 416)
    raise OutageError(f"The object store answered {answer.status_code}.")


def _body(answer: httpx.Response) -> Iterator[bytes]:
    try:
        yield from answer.iter_raw(1 << 18)
    finally:
        answer.close()


@cache
def _client() -> httpx.Client:
    """Never through a proxy, like the rest of what is asked of the store."""
    return httpx.Client(timeout=60, transport=httpx.HTTPTransport())
