"""Switches a local stack's processes on and off, and reads what they have spent. Linux only."""

import datetime
import json
import os
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home


def switch(home: Home, on: bool, *copies: str) -> None:
    """A copy is named as its log is, such as `segment.1`. One that starts is waited for."""
    for copy in copies:
        starts = texts(home, copy).count("Ready")
        supervision.call(home, "startProcess" if on else "stopProcess", f"group1:{copy}")
        if on:
            wait(lambda copy=copy, starts=starts: texts(home, copy).count("Ready") > starts)


def wait(condition: Callable[..., Any], pause_s: float = 0.25) -> Any:
    while not (value := condition()):
        time.sleep(pause_s)
    return value


def log(home: Home, copy: str) -> list[dict[str, str]]:
    lines = (home.folder / f"logs/{copy}.log").read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines if line.startswith("{")]


def texts(home: Home, copy: str) -> list[str]:
    return [line["text"] for line in log(home, copy)]


def handled(home: Home, copy: str, site: str) -> list[tuple[float, float]]:
    """When the work on each of a site's messages began and ended."""
    spans = []
    for line in log(home, copy):
        if line.get("site") == site and (took := re.match(r"Handled in (\S+)", line["text"])):
            end = datetime.datetime.fromisoformat(line["time"]).timestamp()
            spans.append((end - float(took[1]), end))
    return spans


def cpu_seconds(home: Home) -> Counter[str]:
    """By name, with the processes' children, living or not."""
    processes = supervision.processes(home) or {}
    ticks = {name: sum(map(_ticks, ids)) for name, ids in processes.items()}
    return Counter({name: count / os.sysconf("SC_CLK_TCK") for name, count in ticks.items()})


def peak_gb(home: Home) -> dict[str, float]:
    def peak(process: int) -> float:
        status = Path(f"/proc/{process}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9

    processes = supervision.processes(home) or {}
    return {name: max(map(peak, ids), default=0) for name, ids in processes.items()}


def _ticks(process: int) -> int:
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    return sum(map(int, fields[11:15])) + sum(_ticks(int(child)) for child in children)
