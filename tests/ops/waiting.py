"""Free ports, and waiting for a condition."""

import random
import socket
import time
from contextlib import suppress

import httpx

_UNUSED = random.SystemRandom().sample(range(10000, 20000), 2000)


def free_port():
    """Below those of outgoing connections and of local stacks, and never the same one twice."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := _UNUSED.pop())):
            return port


def until(condition, what, timeout_s=90):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while True:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        assert time.monotonic() < deadline, f"Waited {timeout_s} s in vain for {what}."
        time.sleep(0.1)
