"""Wires the routes, the token check and the table of errors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError

from landwatch_platform.bus import make_broker
from landwatch_platform.work import Backends
from landwatch_platform.worker import on_the_bus
from landwatch_portal.assets import mount_assets
from landwatch_portal.authentication import Authentication
from landwatch_portal.errors import Failures, refuse_invalid
from landwatch_portal.gis import ogc, stac
from landwatch_portal.headers import SafeHeaders
from landwatch_portal.routes import (
    cases,
    dashboard,
    dead_letters,
    downloads,
    exports,
    failed_surveys,
    findings,
    layers,
    login,
    meta,
    models,
    operations,
    pages,
    queue,
    site_map,
    sites,
    subscriptions,
    surveys,
    tokens,
    training,
    uploads,
    users,
)
from landwatch_portal.telemetry import Telemetry

ROUTERS = [
    module.router
    for module in (
        *(pages, login, users, site_map, queue, cases, dashboard, training, failed_surveys),
        *(meta, sites, uploads, surveys, layers, findings, exports),
        *(downloads, ogc, stac),
        *(subscriptions, models, tokens, dead_letters, operations),
    )
]


def make_app(backends: Backends) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        broker = make_broker(backends.settings)
        async with on_the_bus(broker, backends):
            yield
        await broker.stop()

    app = FastAPI(
        title="Landwatch",
        version=version("landwatch"),
        lifespan=lifespan,
        openapi_url=None,
        max_body_size=32 << 20,
        exception_handlers={RequestValidationError: refuse_invalid},
    )
    app.state.backends = backends
    app.add_middleware(Authentication, backends=backends)
    app.add_middleware(Failures)
    app.add_middleware(SafeHeaders, settings=backends.settings)
    app.add_middleware(Telemetry)
    mount_assets(app)
    for router in ROUTERS:
        app.include_router(router)
    return app
