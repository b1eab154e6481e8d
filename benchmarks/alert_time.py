"""Times `landwatch up` and the way from a second upload to its alert, beside `landwatch run`.

python -m benchmarks.alert_time BEFORE AFTER
"""

import os
import subprocess
import sys
import tempfile
import time

from tests.e2e.receiver import Receiver


def main(before: str, after: str) -> None:
    receiver = Receiver()
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"LANDWATCH_HOME": f"{folder}/home", "LANDWATCH_URL": ""}

        def timed(*arguments: str) -> float:
            started, command = time.perf_counter(), [sys.executable, "-m", "landwatch", *arguments]
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
            return time.perf_counter() - started

        run_s = timed("run", before, after, "--out", f"{folder}/out")
        print(f"run, both surveys       {run_s:5.1f} s")
        try:
            print(f"up, with a new home     {timed('up', '--detach'):5.1f} s")
            timed("subscribe", receiver.url)
            print(
                f"first upload --wait     {timed('upload', before, '--site', 's', '--wait'):5.1f} s"
            )
            started = time.perf_counter()
            timed("upload", after, "--site", "s")
            receiver.alert(1)
            print(f"second upload to alert  {time.perf_counter() - started:5.1f} s")
        finally:
            print(f"down                    {timed('down'):5.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
