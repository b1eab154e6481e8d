"""One trace from upload to alert. Its context travels in rows and headers as a W3C traceparent."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

HEADER = "traceparent"
ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

_propagator = TraceContextTextMapPropagator()
_tracer = trace.get_tracer("landwatch")


def start_tracing(service: str) -> None:
    """Logs always get trace ids. Spans leave the process only if an OTLP endpoint is set."""
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider

    names = {"service.namespace": "landwatch", "service.name": service}
    provider = TracerProvider(resource=Resource.create(names))
    if any(map(os.environ.get, ENDPOINTS)):
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


@contextmanager
def span(
    name: str,
    parent: str | None,
    ids: Mapping[str, str] | None = None,
    kind: SpanKind = SpanKind.INTERNAL,
) -> Iterator[Span]:
    """With no `parent`, it starts a trace."""
    context = _propagator.extract({HEADER: parent or ""})
    attributes = {f"landwatch.{key}": value for key, value in (ids or {}).items()}
    with _tracer.start_as_current_span(name, context, kind, attributes) as started:
        yield started


def current_parent() -> str | None:
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return carrier.get(HEADER)


def current_ids() -> dict[str, str]:
    context = trace.get_current_span().get_span_context()
    ids = {"trace_id": f"{context.trace_id:032x}", "span_id": f"{context.span_id:016x}"}
    return ids if context.is_valid else {}


def mark_failed(cause: str) -> None:
    trace.get_current_span().set_status(trace.StatusCode.ERROR, cause)
