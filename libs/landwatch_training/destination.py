"""The folder that a model or a report is written to. A finished model is never overwritten."""

import shutil
from pathlib import Path

from landwatch_contracts.errors import InputError
from landwatch_models.card import model_files

WORK_FOLDER = "unfinished"


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror}. Give --out a folder that you may write to."
        ) from error


def check_free(out: Path) -> None:
    """Files of a model that are there without a card are left by an interrupted training."""
    card, *others = model_files(out)
    if card.exists() or (any(map(Path.exists, others)) and not (out / WORK_FOLDER).exists()):
        raise InputError(f"{out} already holds a model. Give --out another folder, or delete it.")


def claim(out: Path, fingerprint: str) -> Path:
    """The folder in which this training, and no other, keeps its state until it is finished."""
    check_free(out)
    work = out / WORK_FOLDER
    if work.exists() and any(work.iterdir()) and not (work / fingerprint).exists():
        raise InputError(
            f"{work} is from a training with other data or settings. Repeat that command to finish "
            "it, delete the folder to give it up, or give --out another folder."
        )
    make_folder(work)
    (work / fingerprint).touch()
    return work


def copy_verifier(source: Path, target: Path) -> None:
    """The building classifier goes along with any model that is made from another."""
    for path in source.glob("verifier.*"):
        shutil.copyfile(path, target / path.name)
