"""A webhook receiver on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.servers import until


class Receiver:
    def __init__(self):
        self.posts, self.refused = [], []
        self.status = 200
        self.answering = threading.Event()
        self.answering.set()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                receiver.answering.wait()
                status = receiver.status
                post = {name.lower(): value for name, value in self.headers.items()}, body
                (receiver.posts if status == 200 else receiver.refused).append(post)
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/alerts"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def alerts(self):
        """Each alert's findings. A repeat, which has the same id, counts once."""
        bodies = {headers["webhook-id"]: body for headers, body in self.posts}
        return [[f["properties"] for f in json.loads(b)["features"]] for b in bodies.values()]

    def alert(self, number):
        """Waits for an alert, counting from 1."""
        return until(lambda: self.alerts[number - 1 :])[0]

    def close(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()
