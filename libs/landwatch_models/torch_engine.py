"""Runs a network in torch: on CUDA in half precision, or on a CPU while it is being trained."""

import copy

import torch
from torch import nn
from torch.nn import functional as F

from landwatch_contracts.enums import LandCover
from landwatch_models.engine import HALF, Pixels
from landwatch_models.networks.served import Served


class TorchEngine:
    def __init__(self, network: nn.Module, device: str, dtype: torch.dtype = torch.float32) -> None:
        self.workers = 4 if device == "cuda" else 1  # Some copy while another computes.
        self._device = device
        self._served = Served(copy.deepcopy(network)).eval()
        self._served.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.inference_mode()
    def cover(self, rgb: Pixels) -> Pixels:
        coarse = self._served(torch.from_numpy(rgb).to(self._device)[None])
        planes = F.interpolate(coarse.float(), rgb.shape[:2], mode="bilinear")[0].round_().byte()
        building = planes[LandCover.BUILDING].clone()
        planes[LandCover.BUILDING] *= building > HALF
        certainty, best = planes[:-1].max(0)
        bands = best.byte(), building, planes[-1], certainty
        return torch.stack(bands, -1).cpu().numpy()
