import torch
from torch.nn import functional as F

from landwatch_models.card import DEFAULT_FOLDER
from landwatch_models.networks.catalogue import load_network
from landwatch_models.networks.fine_unet import FineUNet
from landwatch_models.networks.light_unet import LightUNet


@torch.no_grad()
def test_the_traced_graphs_tiles_leave_no_seams(monkeypatch):
    network = load_network(DEFAULT_FOLDER, "fine-unet")
    image = torch.randn(1, 3, 128, 64, generator=torch.Generator().manual_seed(0))
    whole = network(image)
    monkeypatch.setattr(torch.onnx, "is_in_onnx_export", lambda: True)
    assert whole.shape[2:] == (48, 24)
    assert (network(image) - whole).abs().max() < 0.01


@torch.no_grad()
def test_it_goes_on_from_what_a_light_network_sees_in_an_enlarged_image():
    torch.manual_seed(0)
    light, image = LightUNet(cell_px=96), torch.randn(2, 3, 64, 64)
    enlarged = F.interpolate(image, scale_factor=1.5, mode="bilinear")
    for _ in range(30):  # Fresh statistics would leave every logit at its bias.
        light(enlarged)
    seen = F.avg_pool2d(light.eval()(enlarged), 2)
    assert seen.std((2, 3)).min() > 1e-3
    assert torch.allclose(FineUNet.from_light(light)(image), seen, atol=1e-4)
