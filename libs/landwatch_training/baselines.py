"""Random forest and SVM on each pixel's colour and texture: what a network has to beat."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.cores import thread_count
from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY
from landwatch_models.onnx_engine import cover_from
from landwatch_training.crops import Batches
from landwatch_training.predictions import Contender
from landwatch_training.settings import Settings
from landwatch_training.tiles import Tiles, rescale, resize_label

STRIDE_PX = 3
SAMPLES = 60_000


def pixel_features(rgb: Pixels) -> NDArray[np.float32]:
    """Colour, contrast and the strength of edges, at four scales, for every third pixel."""
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32)
    light = lab[..., 0]
    edges = np.hypot(cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1))
    fine = np.dstack([rescale(x, 1 / STRIDE_PX) for x in (lab, edges, light**2)])
    scales = np.stack([fine, *(cv2.GaussianBlur(fine, (0, 0), sigma) for sigma in (1, 3, 8))], 2)
    scales[..., -1] = np.sqrt(np.maximum(scales[..., -1] - scales[..., 0] ** 2, 0))
    return scales.reshape(*fine.shape[:2], -1).astype(np.float32)


def fit_baseline(name: str, tiles: Tiles, resolution_m: float, settings: Settings) -> Contender:
    """It learns from a sample of the pixels of the very crops that a network would see."""
    features, classes = _sample(tiles.of("train"), resolution_m, settings)
    if len(seen := np.unique(classes)) < 2:
        raise InputError(
            f"The {name} needs labels of two classes or more. Give more labelled ground."
        )
    predict = (_forest if name == "random-forest" else _svm)(features, classes, settings.seed)

    def segment(rgba: Pixels) -> Pixels:
        pixels = pixel_features(np.ascontiguousarray(rgba[..., :3]))
        planes = np.zeros((len(LandCover) + 1, *pixels.shape[:2]), np.uint8)
        shares = predict(pixels.reshape(-1, pixels.shape[2]))
        planes[seen] = (shares.T * 255 + 0.5).reshape(-1, *pixels.shape[:2])
        return cover_from(planes, rgba.shape)

    return Contender(name, segment, resolution_m, read_thresholds({}), thread_count())


def _sample(tiles: Tiles, resolution_m: float, settings: Settings) -> tuple[Any, Any]:
    batches = Batches(tiles, resolution_m, settings.batch, settings.crop_px, settings.seed)
    random, features, labels = np.random.default_rng(settings.seed), [], []
    steps = min(settings.steps, SAMPLES // settings.batch)
    for step in range(steps):
        for rgb, full_label in zip(*(part.numpy() for part in batches[step]), strict=True):
            pixels = pixel_features(rgb)
            label = resize_label(full_label & ANY, pixels.shape)
            named = random.permutation(np.flatnonzero(np.bitwise_count(label) == 1))
            chosen = named[: SAMPLES // (steps * settings.batch)]
            features.append(pixels.reshape(label.size, -1)[chosen])
            labels.append(label.ravel()[chosen])
    return np.concatenate(features), np.bitwise_count(np.concatenate(labels) - 1)


def _forest(features: Any, classes: Any, seed: int) -> Callable[[Any], Any]:
    forest = RandomForestClassifier(
        60, min_samples_leaf=5, random_state=seed, n_jobs=thread_count()
    )
    predict: Callable[[Any], Any] = forest.fit(features, classes).set_params(n_jobs=1).predict_proba
    return predict


def _svm(features: Any, classes: Any, seed: int) -> Callable[[Any], Any]:
    """With Nyström's approximation of the RBF kernel: the exact one takes hours for each km²."""
    kernel = Nystroem(n_components=min(300, len(classes)), random_state=seed)
    svm = make_pipeline(StandardScaler(), kernel, LinearSVC(tol=1e-2, random_state=seed))
    svm.fit(features, classes)
    names = np.unique(classes)
    return lambda pixels: svm.predict(pixels)[:, None] == names
