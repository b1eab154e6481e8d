from typing import get_args

import numpy as np
import pytest
import torch

from landwatch.training_options import ARCHITECTURES
from landwatch_contracts.cover import BUILDING, CERTAINTY
from landwatch_models.card import Architecture, ModelCard
from landwatch_models.model import Model, load_model
from landwatch_models.networks import sam
from landwatch_models.networks.catalogue import build_network, load_network
from landwatch_models.torch_engine import TorchEngine
from landwatch_training.export import write_model
from landwatch_training.fit import fit
from landwatch_training.settings import Settings
from landwatch_training.start import Start, without_adapters
from tests.models.village import draw_village

SHALLOW = {"hidden_size": 48, "mlp_dim": 96, "num_hidden_layers": 2, "global_attn_indexes": [1]}


def test_the_command_line_offers_every_architecture():
    assert get_args(Architecture) == ARCHITECTURES


@pytest.mark.parametrize("name", [name for name in ARCHITECTURES if name != "sam-vit-large"])
def test_trains_and_is_served_alike_by_both_engines(name, tiles, tmp_path, monkeypatch):
    monkeypatch.setitem(sam.SIZES, "sam-vit-base", SHALLOW)  # The real size takes a minute.
    card = ModelCard(name="test", architecture=name, resolution_m=0.3)
    start = Start.choose(name, "random").network(0)
    settings = Settings(steps=2, batch=2, crop_px=card.fixed_px or 192)
    network, _ = fit(start, tiles.of("train"), settings, 0.3, False, tmp_path / "state")
    before = dict(start.encoder.named_parameters())
    changed = [key for key, p in network.encoder.named_parameters() if not p.equal(before[key])]
    assert changed
    assert all(("lora" in key) == name.startswith("sam") for key in changed)

    write_model(without_adapters(network), card, tmp_path)
    rgba, _ = draw_village(100, 470 if card.fixed_px else 190)
    ours = load_model(tmp_path).segment(rgba).astype(int)
    theirs = Model(card, TorchEngine(load_network(tmp_path, name), "cpu"), tmp_path).segment(rgba)
    assert ours[..., CERTAINTY].all()
    assert np.quantile(abs(ours - theirs)[..., [BUILDING, CERTAINTY]], 0.99) <= 2


@pytest.mark.parametrize(("name", "millions"), [("sam-vit-base", 87), ("sam-vit-large", 305)])
def test_sam_has_its_published_size(name, millions):
    with torch.device("meta"):
        weights = sum(p.numel() for p in build_network(name).encoder.parameters())
    assert weights / 1e6 == pytest.approx(millions, abs=1.5)
