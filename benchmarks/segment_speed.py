"""The rate of `Model.segment` on whole blocks, on the GPU if there is one.

python -m benchmarks.segment_speed [MODEL]
"""

import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from landwatch_models.engine import has_gpu
from landwatch_models.model import load_model

BLOCK_PX = 1408
"""With the halo that the default model reads."""


def main() -> None:
    model = load_model(Path(sys.argv[1]) if sys.argv[1:] else None)
    block = np.random.default_rng(0).integers(1, 256, (BLOCK_PX, BLOCK_PX, 4), np.uint8)
    count = 400 if has_gpu() else 6 * model.workers
    with ThreadPoolExecutor(model.workers) as pool:
        for blocks in model.workers, count:  # The first round warms up.
            began, cpu_began = time.perf_counter(), time.process_time()
            for _ in pool.map(model.segment, [block] * blocks):
                pass
    megapixels = count * BLOCK_PX**2 / 1e6
    print(
        f"{type(model.engine).__name__}, {model.workers} workers: "
        f"{megapixels / (time.perf_counter() - began):.1f} megapixels a second, "
        f"{megapixels / (time.process_time() - cpu_began):.1f} a CPU second, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most"
    )


if __name__ == "__main__":
    main()
