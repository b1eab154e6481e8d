import numpy as np
import pytest
import torch

from landwatch_contracts.cover import BUILDING, CERTAINTY, CLASS, EDGE
from landwatch_models.card import DEFAULT_FOLDER, ONNX_FILE, read_card
from landwatch_models.networks.catalogue import load_network
from landwatch_models.onnx_engine import OnnxEngine
from landwatch_models.torch_engine import TorchEngine
from tests.models.village import draw_village

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize(
    ("device", "dtype", "tolerance"),
    [
        ("cpu", torch.float32, 3),
        ("cpu", torch.float16, 8),
        pytest.param("cuda", torch.float16, 8, marks=needs_gpu),
    ],
)
def test_torch_and_onnx_runtime_give_the_same_cover(device, dtype, tolerance):
    rgb = np.ascontiguousarray(draw_village(192, 256)[0][..., :3])
    network = load_network(DEFAULT_FOLDER, read_card().architecture)
    ours = TorchEngine(network, device, dtype).cover(rgb).astype(int)
    theirs = OnnxEngine(DEFAULT_FOLDER / ONNX_FILE).cover(rgb)

    assert len(np.unique(theirs[..., CLASS])) > 1
    same_class, apart = ours[..., CLASS] == theirs[..., CLASS], abs(ours - theirs)
    assert same_class.mean() > 0.995
    assert apart[..., [BUILDING, EDGE]].max() <= tolerance
    assert apart[same_class, CERTAINTY].max() <= tolerance
