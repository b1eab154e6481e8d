"""Runs a network on a CPU, in ONNX Runtime."""

import functools
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from landwatch_contracts.cores import thread_count
from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError
from landwatch_models.engine import HALF, Pixels


@functools.cache
def _share_memory() -> None:
    """Gives all sessions one large region, of which only the pages in use cost anything.

    By default each grows a region at a time, and leaves a third of what it has touched unused.
    """
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT),
        onnxruntime.OrtArenaCfg(
            {"initial_chunk_size_bytes": 1 << 30, "max_dead_bytes_per_chunk": 1 << 20}
        ),
    )


def open_session(path: Path, ends: list[tuple[str, str, int]]) -> onnxruntime.InferenceSession:
    """A session that works in the thread that calls it, and that threads may share.

    `ends` are the name, the type and the rank that its input and its output must have.
    """
    onnxruntime.disable_telemetry_events()
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep one large buffer for each size of input.
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise InputError(f"{path} is not an ONNX network. Copy the model folder again.") from error
    found = *session.get_inputs(), *session.get_outputs()
    if [(end.name, end.type, len(end.shape)) for end in found] != ends:
        raise InputError(
            f"{path} is another kind of network. Give a folder that `landwatch train` wrote."
        )
    return session


def cover_from(probabilities: Pixels, shape: tuple[int, ...]) -> Pixels:
    """Enlarges planes of probabilities, the edge's last, to `shape`, and picks each pixel's class.

    On planes of bytes OpenCV does this some ten times faster than the graph or numpy's argmax.
    """
    *classes, edge = (cv2.resize(plane, (shape[1], shape[0])) for plane in probabilities)
    best, certainty = np.zeros_like(edge), cv2.threshold(classes[0], HALF, 0, cv2.THRESH_TOZERO)[1]
    for number, plane in enumerate(classes[1:], 1):
        best = cv2.max(best, cv2.compare(plane, certainty, cv2.CMP_GT) & number)
        certainty = cv2.max(certainty, plane)
    return np.asarray(cv2.merge([best, classes[LandCover.BUILDING], edge, certainty]), np.uint8)


class OnnxEngine:
    def __init__(self, path: Path) -> None:
        self.workers = thread_count()
        self._session = open_session(
            path, [("rgb", "tensor(uint8)", 4), ("probabilities", "tensor(uint8)", 4)]
        )

    def cover(self, rgb: Pixels) -> Pixels:
        (probabilities,) = self._session.run(None, {"rgb": rgb[None]})
        return cover_from(probabilities[0], rgb.shape)
