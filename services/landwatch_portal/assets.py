"""The pages' files, and the libraries that pip installed for them."""

from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from landwatch_portal.authentication import ASSETS

STATIC = Path(__file__).with_name("static")


def mount_assets(app: FastAPI) -> None:
    folders = {
        "leaflet": _package("xstatic.pkg.leaflet") / "data",
        "swagger": _package("fastapi_offline") / "static",
        "": STATIC,
    }
    for name, folder in folders.items():
        app.mount(ASSETS + name, GZipMiddleware(StaticFiles(directory=folder), compresslevel=4))


def _package(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent
