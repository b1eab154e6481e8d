"""A local stack with what these tests need besides: a small scratch disk, probes and logs."""

import asyncio
import json
import re
import subprocess
from contextlib import contextmanager

import httpx
import nats

from landwatch_platform.local import supervision
from tests.e2e.stack import Stack
from tests.ops.waiting import until

SETTINGS = {
    "ACK_WAIT_S": 3,
    "SWEEP_S": 2,
    "BLOCKS_IN_FLIGHT": 2,
    "WEBHOOK_TIMEOUT_S": 3,
    "LANES": 1,
}


class WatchedStack(Stack):
    has_small_disk = False

    def on_bus(self, job):
        """Gives the result of `await job(jetstream)`."""

        async def run():
            url = self.home.settings()["nats_url"]
            options = {"allow_reconnect": False, "max_reconnect_attempts": 1, "error_cb": _ignore}
            async with await nats.connect(url, reconnect_time_wait=0.1, **options) as connection:
                return await job(connection.jetstream(timeout=2))

        return asyncio.run(run())

    def log(self, service):
        """Of the first copy, unless a number follows the name, as in `segment.1`."""
        copy = service if "." in service else f"{service}.0"
        text = (self.folder / f"logs/{copy}.log").read_text()
        return [json.loads(line) for line in text.split("\n")[:-1] if line.startswith("{")]

    def monitor(self, service, path):
        said = " ".join(line["text"] for line in self.log(service))
        port = re.findall(r"probes are on port (\d+)", said)[-1]
        return httpx.get(f"http://127.0.0.1:{port}{path}", timeout=20, trust_env=False)

    def is_idle(self):
        found = self.client.call("GET", "/queues")
        busy = (q["waiting"] or q["in_hand"] or q["oldest_s"] is not None for q in found["queues"])
        return not (found["outbox"] or any(busy))

    @contextmanager
    def without(self, name):
        listed = supervision.call(self.home, "getAllProcessInfo")
        own = [f"{p['group']}:{p['name']}" for p in listed if p["name"].startswith(f"{name}.")]
        for process in own:
            supervision.call(self.home, "stopProcess", process)
        try:
            yield
        finally:
            for process in own:
                supervision.call(self.home, "startProcess", process)

    @contextmanager
    def full_disk(self):
        filler = self.folder / "scratch/filler"
        subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=1M"], capture_output=True)
        try:
            yield
        finally:
            filler.unlink()

    def await_ready(self, service):
        until(lambda: self.monitor(service, "/readyz").is_success, f"{service} to be ready")


@contextmanager
def running_stack(folder, options=(), **variables):
    """Its scratch folder is a disk of its own where this user may mount one."""
    stack = WatchedStack(folder / "home")
    stack.environment |= {f"LANDWATCH_{name}": str(value) for name, value in SETTINGS.items()}
    stack.environment |= variables
    (scratch := stack.folder / "scratch").mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=256m", "landwatch-test", scratch]
    stack.has_small_disk = not subprocess.run(mount, capture_output=True).returncode
    try:
        stack.up(*options)
        yield stack
    finally:
        stack.command("down")
        if stack.has_small_disk:
            subprocess.run(["umount", "--lazy", scratch], check=True)


async def _ignore(_):
    pass
