"""A model's card: what it is, what it learnt from and how well it scores."""

import hashlib
import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError

DEFAULT_FOLDER = Path(__file__).parent / "default"
CARD_FILE = "card.json"
ONNX_FILE = "network.onnx"
WEIGHTS_FILE = "network.safetensors"
FORMAT = 1
NO_GROUND = "MULTIPOLYGON EMPTY"
SAM_WINDOW_PX = 448
FINE_STRIDE_PX = 64
CLASSES = tuple(cover.name.lower() for cover in LandCover)

Architecture = Literal[
    "fine-unet",
    "light-unet",
    "unet-resnet50",
    "unet-resnet101",
    "segnet",
    "deeplabv3plus-resnet18",
    "deeplabv3plus-resnet50",
    "sam-vit-base",
    "sam-vit-large",
]


class Source(BaseModel):
    """A body of data that a model learnt from."""

    name: str
    credit: str = ""


class ModelCard(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    id: str = Field(default="", exclude=True)
    """A hash of the folder's content, so two models with one id give the same results."""
    name: str
    architecture: Architecture
    classes: tuple[str, ...] = CLASSES
    resolution_m: float = Field(ge=0.01, le=2)
    training: str = ""
    """How the weights were made."""
    data: tuple[Source, ...] = ()
    ground_learnt: str = NO_GROUND
    """The parts of surveys that it was trained on, as WKT in WGS 84. Scores there would flatter."""
    scores: dict[str, dict[str, float]] = {}
    """IoU by region and class, on ground that was not trained on."""
    classifier: str = ""
    """How the building classifier was made."""
    classifier_scores: dict[str, dict[str, float]] = {}
    """By region, on the segmenter's candidates on ground that was not trained on."""
    thresholds: dict[str, float] = {}
    """Tuned values that replace the default thresholds."""

    @property
    def fixed_px(self) -> int | None:
        """The only size of input that the network takes, if it takes only one."""
        return SAM_WINDOW_PX if self.architecture.startswith("sam") else None

    @property
    def stride_px(self) -> int:
        """The network sees a place in one way only in images that start this far apart."""
        return FINE_STRIDE_PX if self.architecture == "fine-unet" else 32

    @field_validator("classes")
    @classmethod
    def _known_classes(cls, classes: tuple[str, ...]) -> tuple[str, ...]:
        if classes != CLASSES:
            raise ValueError(f"they must be {', '.join(CLASSES)}")
        return classes


def model_files(folder: Path) -> list[Path]:
    """The files that make up a model. Curves, reports and checkpoints beside them do not."""
    names = CARD_FILE, ONNX_FILE, WEIGHTS_FILE
    return [*(folder / name for name in names), *sorted(folder.glob("verifier.*"))]


def read_card(folder: Path | None = None) -> ModelCard:
    """The card of a model folder, by default the shipped one. No network is loaded."""
    folder = folder or DEFAULT_FOLDER
    remedy = "Give a folder that `landwatch train` wrote."
    digest = hashlib.sha256()
    for path in model_files(folder):
        if not path.is_file():
            raise InputError(f"{folder} is not a model folder: it has no {path.name}. {remedy}")
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    path = folder / CARD_FILE
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(f"{path} was written by a later release. Upgrade Landwatch to use it.")
        return ModelCard.model_validate(fields | {"id": digest.hexdigest()[:16]})
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{first['loc'][0]}: {first['msg']}"
        raise InputError(f"{path} is not a valid model card ({cause}). {remedy}") from error
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a model card. {remedy}") from error


def write_card(card: ModelCard, folder: Path) -> None:
    (folder / CARD_FILE).write_text(card.model_dump_json(indent=2) + "\n", encoding="utf-8")
