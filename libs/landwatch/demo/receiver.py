"""A webhook on loopback, as an authority's own system would run one."""

import queue
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

Feature = dict[str, Any]
MOST_BYTES = 2**24


class Receiver(ThreadingHTTPServer):
    """Serves inside a `with`. Only alerts that are signed with `secret` reach `alerts`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/alerts"
        self.secret: str | None = None
        self.alerts: queue.Queue[list[Feature]] = queue.Queue()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(min(int(self.headers.get("content-length", 0)), MOST_BYTES))
            if not self.server.secret:
                raise WebhookVerificationError("There is no subscription yet.")
            alert = Webhook(self.server.secret).verify(body, dict(self.headers))
        except (WebhookVerificationError, ValueError):
            self.send_response(HTTPStatus.UNAUTHORIZED)
        else:
            self.server.alerts.put(alert["features"])
            self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
