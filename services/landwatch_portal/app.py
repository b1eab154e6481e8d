"""Wires the routes, the token check and the table of errors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from landwatch_platform.bus import make_broker
from landwatch_platform.work import Backends
from landwatch_platform.worker import on_the_bus
from landwatch_portal.access import Authentication
from landwatch_portal.errors import Failures
from landwatch_portal.routes import (
    dead_letters,
    exports,
    findings,
    layers,
    meta,
    models,
    sites,
    subscriptions,
    surveys,
    tokens,
    uploads,
)

ROUTERS = [
    module.router
    for module in (
        *(meta, sites, uploads, surveys, layers, findings, exports),
        *(subscriptions, models, tokens, dead_letters),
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
        title="Landwatch", version=version("landwatch"), lifespan=lifespan, openapi_url=None
    )
    app.state.backends = backends
    app.add_middleware(Authentication, backends=backends)
    app.add_middleware(Failures)
    for router in ROUTERS:
        app.include_router(router)
    return app
