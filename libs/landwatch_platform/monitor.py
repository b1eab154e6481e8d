"""`/livez`, `/readyz` and `/metrics`, on a port of their own so that no ingress shows them."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from landwatch_contracts.errors import LandwatchError
from landwatch_contracts.routes import Service
from landwatch_platform.health import OK, Health
from landwatch_platform.logs import log
from landwatch_platform.queues import measure_system
from landwatch_platform.work import Backends


def start_monitor(backends: Backends, service: str, port: int) -> None:
    """It has threads of its own, so it answers while the service starts or is stuck."""
    health = Health(backends)
    probes = {"/livez": health.liveness, "/readyz": health.readiness}

    def scrape() -> bytes:
        can_work = set(health.readiness().values()) == {OK}
        if service == Service.PORTAL:
            measure_system(backends if can_work else None)
        return generate_latest()

    class Requests(BaseHTTPRequestHandler):
        timeout = 30

        def do_GET(self) -> None:
            if self.path == "/metrics":
                self._answer(200, CONTENT_TYPE_LATEST, scrape())
            elif probe := probes.get(self.path):
                found = probe()
                status = 200 if set(found.values()) == {OK} else 503
                self._answer(status, "application/json", json.dumps(found).encode())
            else:
                self.send_error(404)

        def _answer(self, status: int, kind: str, body: bytes) -> None:
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    try:
        server = ThreadingHTTPServer((backends.settings.host, port), Requests)
    except OSError as error:
        raise LandwatchError(
            f"Port {port} cannot be used: {error.strerror}. Set LANDWATCH_MONITOR_PORT to another."
        ) from None
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    log.info("Metrics and probes are on port %d", server.server_port)
