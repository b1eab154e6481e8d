"""The list of files that makes an upload. It is written last, so its files are all there."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from landwatch_contracts.ids import content_id


def check_site(name: str) -> str:
    """A site's name is one step of an object key and of a URL, in any script."""
    plain = name.isprintable() and not {"/", "\\"} & set(name) and name == name.strip()
    if not (plain and name[:1].isalnum() and len(name.encode()) <= 200):
        raise ValueError(
            f"{name!r} cannot name a site. Start with a letter or a digit, leave out slashes, "
            "and keep it within 200 bytes"
        )
    return name


def check_file_name(name: str) -> str:
    steps = name.split("/")
    if "\0" in name or any(step in ("", ".", "..") or len(step.encode()) > 255 for step in steps):
        raise ValueError(f"{name!r} is not a relative path to a file. Rename the file")
    return name


SiteName = Annotated[str, AfterValidator(check_site)]
Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class SourceFile(BaseModel, frozen=True):
    name: Annotated[str, Field(max_length=1024), AfterValidator(check_file_name)]
    """It may lie in folders, parted by `/`."""
    sha256: Sha256
    is_dsm: bool = False
    """True for a surface model that its name does not give away."""


class FileSet(BaseModel, frozen=True):
    files: list[SourceFile] = Field(min_length=1)
    options: dict[str, Any] = {}
    """How to read them: the fields of `ImageryOptions`, or of `LayerOptions` for a layer."""

    @model_validator(mode="after")
    def _fits_in_one_folder(self) -> Self:
        names = {file.name for file in self.files}
        folders = {name[:i] for name in names for i, sign in enumerate(name) if sign == "/"}
        if len(names) < len(self.files) or names & folders:
            raise ValueError("Two files have the same name. Rename one of them")
        return self


class Manifest(FileSet, frozen=True):
    version: Literal[1] = 1
    date: datetime.date | None = None
    """When it was flown, if the files' names do not say."""

    def id(self, site: str) -> str:
        return content_id(site, self.model_dump(mode="json", exclude_defaults=True))
