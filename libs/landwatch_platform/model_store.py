"""Models in the bucket, each a zip of its files under the hash of their content."""

import functools
import threading
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from landwatch_contracts.errors import InputError
from landwatch_models.card import DEFAULT_FOLDER, model_files, read_card
from landwatch_platform import keys
from landwatch_platform.scratch import scratch_folder
from landwatch_platform.tables.portal import StoredModel
from landwatch_platform.work import Work

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from landwatch_models.model import Model

MODEL_BYTES = 4 << 30


@functools.cache
def shipped_model_id() -> str:
    return read_card().id


def pack_model(folder: Path, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        for path in model_files(folder):
            packed.write(path, path.name)


def unpack_model(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            if sum(member.file_size for member in packed.infolist()) > MODEL_BYTES:
                raise InputError(f"A model may take {MODEL_BYTES >> 30} GiB. Push a smaller one.")
            packed.extractall(folder)
    except zipfile.BadZipFile:
        raise InputError("That is not a zip of a model. Use `landwatch model push`.") from None


def store_model(work: Work, folder: Path | None, author: str) -> StoredModel:
    """By default the shipped one, so that sites which use it keep it after an upgrade."""
    card = read_card(folder)
    if work.session.get(StoredModel, card.id) is None:
        with work.scratch() as scratch:
            pack_model(folder or DEFAULT_FOLDER, scratch / "model.zip")
            work.store.put_file(keys.model(card.id), scratch / "model.zip")
        fields = card.model_dump(include={"name", "resolution_m", "thresholds"})
        work.insert_once(StoredModel(id=card.id, author=author, **fields))
    return work.session.get_one(StoredModel, card.id)


class LoadedModels:
    """The few models that a process used last. Thread-safe."""

    KEPT = 3

    def __init__(self) -> None:
        # Each keeps its scratch folder, since a model may open some of its files late.
        self._models: dict[str, tuple[Model, AbstractContextManager[Path]]] = {}
        self._lock = threading.Lock()

    @functools.cached_property
    def shipped(self) -> "Model":
        from landwatch_models.model import load_model

        return load_model()

    def get(self, work: Work, model_id: str) -> "Model":
        from landwatch_models.model import load_model

        with self._lock:
            if model_id == shipped_model_id():
                return self.shipped
            if (entry := self._models.pop(model_id, None)) is None:
                holder = scratch_folder(work.settings.scratch)
                folder = holder.__enter__()
                work.store.get_file(keys.model(model_id), folder / "model.zip")
                unpack_model(folder / "model.zip", folder / "model")
                (folder / "model.zip").unlink()
                entry = load_model(folder / "model"), holder
            self._models[model_id] = entry
            if len(self._models) > self.KEPT:
                self._models.pop(next(iter(self._models)))[1].__exit__(None, None, None)
            return entry[0]
