"""A stack that lasts for one demo, apart from any that `landwatch up` started."""

import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home
from landwatch_platform.local.stack import up

ENDINGS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


@contextmanager
def temporary_stack(say: Callable[[str], object]) -> Iterator[Home]:
    """Stops it however the block ends. Its folder is kept only if it has the logs of a failure."""
    folder, keep = Path(tempfile.mkdtemp(prefix="landwatch-demo-")), False
    handlers = {ending: signal.getsignal(ending) for ending in ENDINGS}
    try:
        for ending, handler in handlers.items():
            if handler is signal.SIG_DFL:
                signal.signal(ending, signal.default_int_handler)
        yield up(folder, say=say)
    except Exception:
        if keep := (folder / "logs").is_dir():
            say(f"The logs are kept in {folder / 'logs'}")
        raise
    finally:
        # A second Ctrl-C must not leave servers running in a folder that nobody knows of.
        for ending in ENDINGS:
            signal.signal(ending, signal.SIG_IGN)
        if home := Home.load(folder):
            supervision.stop(home)
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
