"""Times each request, and gives it the span with which an upload's trace begins."""

import time

from opentelemetry.trace import SpanKind
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from landwatch_platform import metrics, tracing


class Telemetry:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            if scope["method"] in ("GET", "HEAD"):  # Tiles and polling would drown the traces.
                return await self._app(scope, receive, note_status)
            parent = Headers(scope=scope).get(tracing.HEADER)
            with tracing.span(scope["method"], parent, kind=SpanKind.SERVER) as span:
                await self._app(scope, receive, note_status)
                span.update_name(f"{scope['method']} {getattr(scope.get('route'), 'path', '')}")
                span.set_attribute("http.response.status_code", status)
        finally:
            metrics.REQUEST_TIME.labels(f"{status // 100}xx").observe(time.perf_counter() - started)
