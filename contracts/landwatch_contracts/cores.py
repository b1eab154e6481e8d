"""How many cores a process uses."""

import os
import sys

MOST_THREADS = 8
"""Each thread holds a block, so this bounds memory on large machines."""


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MOST_THREADS)
