"""Times a command as a whole process."""

import os
import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.peak_gb:.2f} GB"


def measure(*command: object, repeats: int = 1, **variables: str) -> Cost:
    """The median run."""
    costs = []
    for _ in range(repeats):
        started = time.perf_counter()
        arguments = [str(part) for part in command]
        process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, env=os.environ | variables)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, arguments)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        costs.append(Cost(time.perf_counter() - started, cpu_seconds, usage.ru_maxrss * 1024 / 1e9))
    return sorted(costs)[repeats // 2]
