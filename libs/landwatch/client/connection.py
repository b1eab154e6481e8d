"""Finding the portal, and turning its answers into errors that a person can act on."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import quote

import httpx

from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_contracts.manifest import check_site
from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home, default_folder

PATIENCE_S = 30
"""How long a portal that is restarting, or whose servers are, is waited for."""


class Connection:
    def __init__(self, url: str, token: str) -> None:
        if not (url.startswith(("http://", "https://")) and token.isascii() and token.strip()):
            raise InputError("Set LANDWATCH_URL to an http(s) address, and LANDWATCH_TOKEN too.")
        self.url, self.token = url.rstrip("/"), token.strip()
        self.http = httpx.Client(
            base_url=self.url,
            headers={"authorization": f"Bearer {self.token}"},
            timeout=httpx.Timeout(1800, connect=5),
            mounts=dict.fromkeys(("all://127.0.0.1", "all://localhost")),  # Never through a proxy.
        )

    @classmethod
    def find(cls) -> Self:
        """The cluster that `LANDWATCH_URL` names, or else the stack in `LANDWATCH_HOME`."""
        token = os.environ.get("LANDWATCH_TOKEN", "")
        if url := os.environ.get("LANDWATCH_URL"):
            return cls(url, token)
        home = running_home()
        return cls(home.portal_url, token or home.token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def call(self, method: str, path: str, **request: Any) -> Any:
        """The JSON that the portal answers, if any."""
        with self.stream(method, path, **request) as response:
            return response.json() if response.read() else None

    @contextmanager
    def stream(
        self, method: str, path: str, body: Callable[[], Iterator[bytes]] | None = None, **rest: Any
    ) -> Iterator[httpx.Response]:
        response, deadline = None, None
        while response is None:
            try:
                content = body() if body else None
                request = self.http.build_request(method, f"/api{path}", content=content, **rest)
                response = _unless_down(self.http.send(request, stream=True))
            except httpx.TransportError as error:
                deadline = deadline or time.monotonic() + PATIENCE_S
                if time.monotonic() > deadline:
                    raise LandwatchError(f"{self.url} does not answer: {error}") from None
                time.sleep(0.3)
        try:
            if not response.is_success and not (method == "HEAD" and response.status_code == 404):
                raise _refusal(response)
            yield response
        except httpx.TransportError as error:
            raise LandwatchError(f"{self.url} broke off its answer. Try again.") from error
        finally:
            response.close()


def running_home() -> Home:
    home = Home.load(folder := default_folder())
    if home is None or not supervision.processes(home):
        raise LandwatchError(
            f"Landwatch is not running in {folder}. Start it with `landwatch up --detach`, or set "
            "LANDWATCH_URL and LANDWATCH_TOKEN."
        )
    return home


def site_path(site: str) -> str:
    try:
        return f"/sites/{quote(check_site(site), safe='')}"
    except ValueError as error:
        raise InputError(f"{error}.") from None


def _unless_down(response: httpx.Response) -> httpx.Response:
    if response.status_code in (502, 503):
        response.close()
        raise httpx.ConnectError("its servers are down")
    return response


def _refusal(response: httpx.Response) -> LandwatchError:
    response.read()
    try:
        detail = response.json()["detail"]
    except (ValueError, LookupError, TypeError):
        detail = f"{response.url} answered {response.status_code} {response.reason_phrase}."
        if response.status_code in (401, 403):  # The answer to a HEAD has no body.
            detail = "The token is unknown, or not for this site and role. Check LANDWATCH_TOKEN."
    if isinstance(detail, list):
        detail = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in detail)
    return (InputError if response.status_code in (404, 422) else LandwatchError)(detail)
