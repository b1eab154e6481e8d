"""geoai's side of the speed benchmark. It runs in geoai's own environment.

usage: geoai_side.py prepare WEIGHTS
       geoai_side.py own|ours IMAGE OUT WEIGHTS OVERLAP_PX
       geoai_side.py rates IMAGE OUT

The time of a network does not depend on its weights, so geoai's default one is left untrained.
"""

import sys
import time

import geoai
import rasterio
import torch

CLASSES = 6


class OurNetwork(torch.nn.Module):
    """Landwatch's network as geoai wants one: from RGB in 0 to 1, to logits at full size."""

    def __init__(self) -> None:
        from landwatch_models.card import DEFAULT_FOLDER, read_card
        from landwatch_models.networks.catalogue import load_network
        from landwatch_models.networks.served import Standardise

        super().__init__()
        self.standardise = Standardise()
        self.network = load_network(DEFAULT_FOLDER, read_card().architecture)

    def forward(self, rgb: torch.Tensor) -> torch.Tensor:
        logits = self.network(self.standardise(rgb.permute(0, 2, 3, 1) * 255))[:, :CLASSES]
        return torch.nn.functional.interpolate(logits, rgb.shape[2:], mode="bilinear")


def print_rates(image: str, out: str) -> None:
    """geoai's loop alone, with no start-up, on the GPU if there is one."""
    from geoai.train import get_smp_model, semantic_inference_on_geotiff

    network = get_smp_model(encoder_weights=None, classes=CLASSES)
    for _ in range(1 + torch.cuda.is_available()):  # A GPU's first round warms it up.
        started = time.perf_counter()
        semantic_inference_on_geotiff(network, image, out, num_classes=CLASSES, quiet=True)
    with rasterio.open(image) as source:
        rate = source.width * source.height / 1e6 / (time.perf_counter() - started)
    print(f"geoai's loop: {rate:.2f} megapixels a second")


def main(task: str, *arguments: str) -> None:
    from geoai.train import get_smp_model, semantic_inference_on_geotiff

    if task == "rates":
        print_rates(*arguments)
        return
    if task == "prepare":
        torch.save(get_smp_model(encoder_weights=None, classes=CLASSES).state_dict(), arguments[0])
        return
    image, out, weights, overlap_px = arguments
    options = {"num_classes": CLASSES, "overlap": int(overlap_px), "quiet": True}
    if task == "own":
        geoai.semantic_segmentation(image, out, weights, **options)
    else:
        semantic_inference_on_geotiff(OurNetwork(), image, out, **options)


if __name__ == "__main__":
    main(*sys.argv[1:])
