"""Writes a trained network as a model folder."""

import copy
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import Tensor, nn

from landwatch_models import verifier
from landwatch_models.card import ONNX_FILE, WEIGHTS_FILE, ModelCard, write_card
from landwatch_models.networks.served import Served
from landwatch_models.networks.verifier_net import VerifierNet


def write_model(network: nn.Module, card: ModelCard, folder: Path) -> None:
    """All files of weights are in half precision, which halves a model's size."""
    folder.mkdir(parents=True, exist_ok=True)
    network = _write_weights(network, folder / WEIGHTS_FILE)
    example = torch.zeros(1, card.fixed_px or 64, card.fixed_px or 128, 3, dtype=torch.uint8)
    ends = {"rgb": [1, 2], "probabilities": [2, 3]}
    fixed: dict[str, list[int]] = {name: [] for name in ends}
    _write_graph(Served(network), example, fixed if card.fixed_px else ends, folder / ONNX_FILE)
    write_card(card, folder)


def write_verifier(network: VerifierNet, folder: Path) -> None:
    rounded = _write_weights(network, folder / verifier.WEIGHTS_FILE)
    example = torch.zeros(2, verifier.CROP_PX, verifier.CROP_PX, 4, dtype=torch.uint8)
    _write_graph(rounded, example, {"crops": [0], "building": [0]}, folder / verifier.ONNX_FILE)


def _write_weights(network: nn.Module, path: Path) -> nn.Module:
    """Gives a copy of the network with its weights as they were written."""
    network = copy.deepcopy(network).cpu()
    weights = {
        name: (tensor.half() if tensor.dim() > 1 else tensor).contiguous().clone()
        for name, tensor in network.state_dict().items()
    }
    network.load_state_dict(weights)
    path.write_bytes(save(weights))
    return network


def _write_graph(
    network: nn.Module, example: Tensor, ends: dict[str, list[int]], path: Path
) -> None:
    """`ends` names the input and the output, each with its axes that may vary.

    By TorchScript's tracer: with sides that vary, `torch.export` takes six times as long.
    """
    first, last = ends
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (example,),
            traced := Path(scratch, path.name),
            input_names=[first],
            output_names=[last],
            dynamic_axes=ends,
            opset_version=18,
            dynamo=False,
        )
        model = onnx.load(traced)
    _halve_weights(model.graph)
    _match_gates(model.graph)
    onnx.save(model, path)


def _halve_weights(graph: onnx.GraphProto) -> None:
    """ONNX Runtime casts them back once, as it loads the graph."""
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and np.prod(weight.dims) >= 4096:
            name, values = weight.name, onnx.numpy_helper.to_array(weight)
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)


def _match_gates(graph: onnx.GraphProto) -> None:
    """Declares that an enlarged gate has the shape of what it multiplies.

    ONNX Runtime cannot infer that, and would copy both out of its blocked layout and back.
    """
    enlarged = {node.output[0] for node in graph.node if node.op_type == "Resize"}
    for node in graph.node:
        if node.op_type == "Mul" and enlarged.intersection(node.input):
            shape = [1, None, f"{node.name} rows", f"{node.name} columns"]
            graph.value_info.extend(
                onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
                for name in node.input
            )
