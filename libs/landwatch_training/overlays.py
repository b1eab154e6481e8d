"""Pictures of where a model and its labels disagree about buildings."""

import base64
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from landwatch_contracts.cover import CLASS
from landwatch_contracts.enums import LandCover
from landwatch_models.engine import Pixels
from landwatch_models.labels import ANY, ROOF
from landwatch_training.predictions import Prediction
from landwatch_training.tiles import Tile, rescale

FALSE_COLOUR, MISSED_COLOUR, LABEL_COLOUR = (255, 40, 90), (0, 170, 255), (255, 235, 60)
SIDE_PX = 420


class Overlay(NamedTuple):
    name: str
    badness: float
    picture: str
    """A JPEG, as a data URL."""


def roof_errors(label: Pixels, cover: Pixels) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """False positives and false negatives."""
    said = cover[..., CLASS] == LandCover.BUILDING
    return said & (label > 0) & (label & ROOF == 0), ~said & (label & ANY == ROOF)


def wrong_roof_pixels(label: Pixels, cover: Pixels) -> int:
    return sum(int(errors.sum()) for errors in roof_errors(label, cover))


def overlay_of(prediction: Prediction, badness: float, tile: Tile | None = None) -> Overlay:
    """Of one tile, or of all of the image that is labelled."""
    rgb, label, cover = prediction.rgb, prediction.label, prediction.cover
    if tile:
        part = prediction.part(tile)
    else:
        left, top, width, height = cv2.boundingRect(label)
        part = np.s_[top : top + height, left : left + width]
    rgb, label = rgb[part].copy(), label[part]
    rgb[label == 0] //= 3
    for errors, colour in zip(
        roof_errors(label, cover[part]), (FALSE_COLOUR, MISSED_COLOUR), strict=True
    ):
        rgb[errors] = 0.55 * rgb[errors] + 0.45 * np.array(colour)
    scale = SIDE_PX / max(label.shape)
    picture = rescale(rgb, scale)
    outlines, _ = cv2.findContours(
        (label == ROOF).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    cv2.polylines(
        picture, [((o + 0.5) * scale).astype(np.int32) for o in outlines], True, LABEL_COLOUR
    )
    jpeg = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 82])[1]
    name = tile.name if tile else prediction.tiles[0].name.partition("+")[0]
    return Overlay(
        name, badness, f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}"
    )
