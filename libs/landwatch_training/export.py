"""Writes a trained network as a model folder."""

import copy
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import nn

from landwatch_models.card import ONNX_FILE, WEIGHTS_FILE, ModelCard, write_card
from landwatch_models.networks.served import Served


def write_model(network: nn.Module, card: ModelCard, folder: Path) -> None:
    """Both files of weights are in half precision, which halves a model's size."""
    folder.mkdir(parents=True, exist_ok=True)
    network = copy.deepcopy(network).cpu().eval()
    weights = {
        name: (tensor.half() if tensor.dim() > 1 else tensor).contiguous().clone()
        for name, tensor in network.state_dict().items()
    }
    network.load_state_dict(weights)
    (folder / WEIGHTS_FILE).write_bytes(save(weights))
    graph = _traced(Served(network).eval(), card.fixed_px)
    _halve_weights(graph.graph)
    onnx.save(graph, folder / ONNX_FILE)
    write_card(card, folder)


def _traced(served: Served, fixed_px: int | None) -> onnx.ModelProto:
    """By TorchScript's tracer: with sides that vary, `torch.export` takes ten times as long."""
    example = torch.zeros(1, fixed_px or 64, fixed_px or 96, 3, dtype=torch.uint8)
    free = {"rgb": {1: "rows", 2: "columns"}, "probabilities": {2: "out_rows", 3: "out_columns"}}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        path = Path(scratch, ONNX_FILE)
        torch.onnx.export(
            served,
            (example,),
            path,
            input_names=["rgb"],
            output_names=["probabilities"],
            dynamic_axes=None if fixed_px else free,
            opset_version=18,
            dynamo=False,
        )
        return onnx.load(path)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """ONNX Runtime casts them back once, as it loads the graph."""
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and np.prod(weight.dims) >= 4096:
            name, values = weight.name, onnx.numpy_helper.to_array(weight)
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
