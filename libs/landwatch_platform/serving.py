"""What every service's process does before it takes up its work."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from landwatch_platform.bootstrap import await_bootstrap
from landwatch_platform.monitor import start_monitor
from landwatch_platform.scratch import scratch_folder
from landwatch_platform.settings import Settings
from landwatch_platform.tracing import start_tracing
from landwatch_platform.work import Backends


@contextmanager
def serving(settings: Settings, service: str) -> Iterator[Backends]:
    start_tracing(service)
    backends = Backends(settings, service)
    with scratch_folder(settings.scratch) as folder:
        # The stages' own temporary files then go too, even if the process is killed.
        os.environ["TMPDIR"] = os.environ["CPL_TMPDIR"] = tempfile.tempdir = str(folder)
        if settings.monitor_port is not None:
            start_monitor(backends, service, settings.monitor_port)
        await_bootstrap(backends)
        yield backends
