"""Reading an uploaded layer in a process of its own, under a cap on memory and time.

The limits on rows and vertices can only be checked once they are read, and a small file can
hold an endless SQL view or blocks nested in blocks. A service must outlive such a file.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_geo import limits
from landwatch_geo.layer import Layer
from landwatch_geo.options import LayerOptions

REFUSED = 2


def read_layer_capped(kind: LayerKind, path: Path, options: LayerOptions) -> Layer:
    """As `read_layer`, and about a second slower."""
    arguments = [kind, str(path), options.model_dump_json(), str(limits.LAYER_MEMORY_BYTES)]
    failed = InputError(
        f"{path.name} could not be read within {limits.LAYER_SECONDS} s and "
        f"{limits.LAYER_MEMORY_BYTES >> 30} GB. Clip it to the district, and export it again."
    )
    with TemporaryDirectory(prefix="landwatch-") as scratch:  # A stopped process cannot tidy up.
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", __name__, *arguments],
                env=os.environ | {"TMPDIR": scratch},
                stdout=subprocess.PIPE,
                timeout=limits.LAYER_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise failed from error
    if done.returncode:
        raise InputError(done.stdout.decode()) if done.returncode == REFUSED else failed
    return Layer.from_bytes(done.stdout)


def _serve(kind: str, path: str, options: str, memory_bytes: str) -> int:
    from landwatch_geo.layer_reader import read_layer

    resource.setrlimit(resource.RLIMIT_DATA, (int(memory_bytes),) * 2)
    try:
        layer = read_layer(LayerKind(kind), Path(path), LayerOptions.model_validate_json(options))
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        return REFUSED
    sys.stdout.buffer.write(layer.to_bytes())
    return 0


if __name__ == "__main__":
    sys.exit(_serve(*sys.argv[1:]))
