"""A webhook receiver that can go down in three ways."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.ops.waiting import free_port

WAYS = ("mute", "closed", "erring")
"""A mute one takes the alert and hangs up, so the notifier has to send it again."""


class Receiver:
    def __init__(self):
        self.posts, self._way, self._port = [], None, free_port()
        self._owed = []
        self.url = f"http://127.0.0.1:{self._port}/"
        self._open()

    @contextmanager
    def down(self, way):
        """If no alert comes meanwhile, the next one still finds it erring or mute."""
        self._way = way
        self._owed += [] if way == "closed" else [way]
        if way == "closed":
            self.close()
        try:
            yield
        finally:
            self._way = None
            if way == "closed":
                self._open()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _open(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                size, way = int(self.headers["content-length"]), receiver._way
                way = receiver._owed.pop() if receiver._owed else way
                body = self.rfile.read(size)
                if way != "erring" and len(body) == size:
                    receiver.posts.append((self.headers["webhook-id"], json.loads(body)))
                if way != "mute":
                    self.send_response(500 if way == "erring" else 200)
                    self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
