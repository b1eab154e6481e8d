"""Writes a trained network as a model folder."""

import copy
import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import nn

from landwatch_models.card import ONNX_FILE, WEIGHTS_FILE, ModelCard, write_card
from landwatch_models.model import STRIDE_PX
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
    graph = _traced(Served(network).eval(), card.window_px)
    _halve_weights(graph.graph)
    onnx.save(graph, folder / ONNX_FILE)
    write_card(card, folder)


def _traced(served: Served, window_px: int | None) -> onnx.ModelProto:
    example = torch.zeros(1, window_px or 256, window_px or 320, 3, dtype=torch.uint8)
    sides = {axis: STRIDE_PX * torch.export.Dim(f"cells_{axis}") for axis in (1, 2)}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            served,
            (example,),
            input_names=["rgb"],
            output_names=["probabilities"],
            dynamic_shapes=None if window_px else [sides],
            opset_version=18,
            verbose=False,
        )
    assert program
    model: onnx.ModelProto = program.model_proto
    graph = model.graph
    for part in graph, *graph.node, *graph.initializer, *graph.input, *graph.output:
        part.ClearField("metadata_props")  # Stack traces, with this machine's paths in them.
    graph.ClearField("value_info")
    return model


def _halve_weights(graph: onnx.GraphProto) -> None:
    """ONNX Runtime casts them back once, as it loads the graph."""
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and np.prod(weight.dims) >= 4096:
            name, values = weight.name, onnx.numpy_helper.to_array(weight)
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
