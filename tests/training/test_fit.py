import copy
import subprocess
import sys

import pytest
import torch

from landwatch_contracts.errors import LandwatchError
from landwatch_training.fine_tuning import fix_statistics, speed_up_on_cpu
from landwatch_training.fit import fit
from landwatch_training.settings import Settings
from landwatch_training.start import Start
from landwatch_training.tiles import Tiles
from landwatch_training.train import fingerprint

SMALL = Settings(steps=6, batch=2, crop_px=64)


@pytest.fixture(scope="module")
def network():
    return Start.choose().network(0)


@pytest.mark.parametrize("optimiser", ["adamw", "muon"])
def test_a_resumed_training_ends_with_the_same_weights(network, tiles, tmp_path, optimiser):
    def interrupt(done):
        if done >= 0.5:
            raise KeyboardInterrupt

    tiles, steps = tiles.of("train"), []
    settings = SMALL.model_copy(update={"optimiser": optimiser})
    whole, _ = fit(network, tiles, settings, 0.3, True, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(network, tiles, settings, 0.3, True, tmp_path / "broken", interrupt)
    resumed, history = fit(network, tiles, settings, 0.3, True, tmp_path / "broken", steps.append)

    assert (len(steps), history.step) == (3, 6)
    assert not whole.head.weight.equal(network.head.weight)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=1e-6)


def test_a_training_does_not_go_on_with_another_optimiser(tiles):
    start, muon = Start.choose(), SMALL.model_copy(update={"optimiser": "muon"})
    assert fingerprint(tiles, start, SMALL) != fingerprint(tiles, start, muon)


def test_fresh_weights_learn(tiles, tmp_path):
    fresh = Start.choose(origin="random").network(0)
    settings = Settings(steps=50, batch=4, crop_px=64, learning_rate=3e-3)
    _, history = fit(fresh, Tiles(tiles.of("train")), settings, 0.3, False, tmp_path / "state")
    losses = [point.loss for point in history.points]
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])


def test_a_time_limit_ends_the_training(network, tiles, tmp_path):
    settings = SMALL.model_copy(update={"steps": 10**9, "minutes": 1e-6})
    assert fit(network, tiles, settings, 0.3, True, tmp_path / "state")[1].step == 1


def test_divergence_is_an_error_and_not_a_model(network, tiles, tmp_path):
    settings = SMALL.model_copy(update={"learning_rate": 1e6})
    with pytest.raises(LandwatchError, match="learning-rate"):
        fit(network, tiles.of("train"), settings, 0.3, True, tmp_path / "state")


@pytest.mark.parametrize("fine_tuning", [True, False])
def test_the_faster_network_has_the_same_outputs_and_gradients(network, fine_tuning):
    plain, fast = copy.deepcopy(network).train(), copy.deepcopy(network).train()
    speed_up_on_cpu(fast, fine_tuning)
    outputs = []
    for each in plain, fast:
        fix_statistics(each)
        torch.manual_seed(0)  # The same image, and the same blocks dropped.
        outputs.append(each(torch.randn(1, 3, 64, 64)))
    sum(output.mean() for output in outputs).backward()

    torch.testing.assert_close(*outputs, rtol=1e-3, atol=1e-3)
    for ours, theirs in zip(fast.parameters(), plain.parameters(), strict=True):
        if ours.requires_grad:
            assert (ours.grad - theirs.grad).norm() <= 0.02 * theirs.grad.norm() + 1e-6


def test_training_on_tiles_needs_no_geo_or_service_library():
    script = (
        "import sys, landwatch_training.train, landwatch_training.sources;"
        "print({'rasterio', 'shapely', 'geopandas', 'pyproj', 'nats'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
