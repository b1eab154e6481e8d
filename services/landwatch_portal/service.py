"""The HTTP API: the only way in for people and for the command line."""

import gc

import uvicorn

from landwatch_platform.work import Backends
from landwatch_portal.app import make_app


def serve(backends: Backends) -> None:
    app = make_app(backends)
    gc.freeze()  # A full collection would otherwise walk every imported object, within a request.
    uvicorn.run(
        app,
        host=backends.settings.host,
        port=backends.settings.port,
        forwarded_allow_ips=backends.settings.trusted_proxies,
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=10,
    )
