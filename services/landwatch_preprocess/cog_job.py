"""Writes one COG. It is a process of its own so that it gets only the CPU that alerts leave."""

import json
import os
import signal
import sys
from pathlib import Path

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for GDAL.
    os.nice(19)

    from landwatch_geo.cog import write_cog
    from landwatch_geo.imagery import open_orthophoto
    from landwatch_geo.options import ImageryOptions

    job = json.load(sys.stdin)
    orthophoto = open_orthophoto(list(map(Path, job["images"])), ImageryOptions(**job["options"]))
    write_cog(orthophoto, Path(job["path"]), tuple(job["shift_m"]))
