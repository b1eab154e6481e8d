"""The state of a training, so that it can go on after an interruption. Nothing is pickled."""

from collections.abc import Mapping
from pathlib import Path

import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from landwatch_contracts.errors import InputError

HISTORY_FILE = "history.json"


class Point(BaseModel):
    """One point of the curves."""

    step: int
    loss: float
    accuracy: float
    validation_loss: float | None = None
    validation_accuracy: float | None = None


class History(BaseModel):
    fingerprint: str = ""
    """Of the data, the settings and the starting weights."""
    step: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    points: list[Point] = []


def save_checkpoint(
    path: Path, history: History, weights: Mapping[str, Tensor], optimiser: torch.optim.Optimizer
) -> None:
    tensors = dict(weights)
    for number, state in optimiser.state_dict()["state"].items():
        for name, value in state.items():
            if isinstance(value, Tensor):  # The rest follows from the parameter's shape.
                tensors[f"optimiser/{number}/{name}"] = value
    partial = path.with_suffix(".partial")
    tensors = {name: tensor.contiguous().clone() for name, tensor in tensors.items()}
    save_file(tensors, partial, {"history": history.model_dump_json()})
    partial.replace(path)


def restore_checkpoint(
    path: Path, weights: Mapping[str, Tensor], optimiser: torch.optim.Optimizer
) -> History:
    if not path.exists():
        return History()
    try:
        with safe_open(path, "pt") as file:
            history = History.model_validate_json((file.metadata() or {}).get("history", ""))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, ValidationError) as error:
        raise InputError(f"{path} is not a checkpoint. Delete it to start again.") from error
    for name, weight in weights.items():
        weight.copy_(tensors[name])
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    states: dict[int, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        if key.startswith("optimiser/"):
            _, number, name = key.split("/")
            if tensor.dim():  # The fused optimiser needs its state laid out as the parameter is.
                tensor = torch.empty_like(parameters[int(number)]).copy_(tensor)
            states.setdefault(int(number), {})[name] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": states})
    return history
