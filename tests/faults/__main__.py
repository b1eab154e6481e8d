import argparse
import shutil
import tempfile
from pathlib import Path

from tests.faults.suite import run_suite
from tests.ops.stack import running_stack

TWO_OF_EACH = (
    "ingest",
    "preprocess",
    "segment",
    "classify",
    "change-detect",
    "ledger-audit",
    "notifier",
)

parser = argparse.ArgumentParser(description="Injects faults into a real stack, and checks it.")
parser.add_argument("--faults", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
folder = Path(tempfile.mkdtemp(prefix="landwatch-faults-"))
print(f"If it fails, the logs stay in {folder}/home/logs", flush=True)
with running_stack(folder, [f"--scale={name}=2" for name in TWO_OF_EACH]) as stack:
    print(run_suite(stack, folder, options.faults, options.seed))
shutil.rmtree(folder)
