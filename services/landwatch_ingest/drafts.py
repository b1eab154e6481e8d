"""Sorts files into surveys, and adds them to what a survey already has."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

from landwatch_contracts.errors import InputError
from landwatch_contracts.manifest import SourceFile
from landwatch_geo.file_names import is_image, is_sidecar, is_surface_model
from landwatch_geo.gather import SurveyFiles, gather_surveys
from landwatch_platform.sources import keep_source, sources_folder
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.work import Work


@dataclass(frozen=True)
class Draft:
    date: datetime.date | None
    files: list[SourceFile]
    images: list[str]
    dsms: list[str]
    options: dict[str, Any]
    error: str | None = None

    @classmethod
    def of(cls, row: Survey) -> Self:
        files = [SourceFile(**file) for file in row.files]
        return cls(row.date, files, row.images, row.dsms, row.options)

    @property
    def name(self) -> str:
        first, *others = self.images or [file.name for file in self.files]
        return PurePosixPath(first).name + (f" and {len(others)} more" if others else "")

    @property
    def content(self) -> tuple[list[str], dict[str, Any]]:
        return sorted({file.sha256 for file in self.files}), self.options

    def after(self, earlier: "Draft") -> Self:
        """Both together. A file takes the place of an earlier one of its name or its bytes."""
        names = {file.name for file in self.files}
        hashes = {file.sha256 for file in self.files if not is_sidecar(file.name)}
        kept = [f for f in earlier.files if f.name not in names and f.sha256 not in hashes]
        kept_names = {file.name for file in kept}
        return replace(
            self,
            files=kept + self.files,
            images=[name for name in earlier.images if name in kept_names] + self.images,
            dsms=[name for name in earlier.dsms if name in kept_names] + self.dsms,
            options=earlier.options | self.options,
        )


def draft_surveys(
    work: Work,
    site: str,
    files: Sequence[SourceFile],
    date: datetime.date | None,
    options: dict[str, Any],
    *,
    sift_folders: bool = False,
) -> list[Draft]:
    """At least one. Files that cannot be sorted give one draft that holds the error.

    With `sift_folders`, the raw photos and previews in a project's folder are left out.
    """
    mains = [file.name for file in files if not file.is_dsm and not is_sidecar(file.name)]
    given_dsms = [file.name for file in files if file.is_dsm]
    named_dsms = [n for n in mains if is_image(n) and is_surface_model(PurePosixPath(n).name)]
    images = [name for name in mains if name not in named_dsms]
    by_name = Draft(date, list(files), images, given_dsms + named_dsms, options)
    if not mains:
        return [by_name]
    if sift_folders:
        mains = list(dict.fromkeys(name.partition("/")[0] for name in mains))
    try:
        with sources_folder(work, site, files) as folder:
            paths, dsms = ([folder / name for name in names] for names in (mains, given_dsms))
            unpacked = folder.with_name("unzipped")
            known = {folder / file.name: file for file in files}
            surveys = gather_surveys(paths, unpacked, date=date, dsms=dsms)
            return [_kept(work, site, survey, known, unpacked, options) for survey in surveys]
    except InputError as error:
        return [replace(by_name, error=str(error)) if images else by_name]


def _kept(
    work: Work,
    site: str,
    survey: SurveyFiles,
    known: dict[Path, SourceFile],
    unpacked: Path,
    options: dict[str, Any],
) -> Draft:
    """What came out of a zip becomes a source too, so that later stages get plain files."""
    files = {}
    for path in (*survey.images, *survey.dsms, *survey.sidecars):
        if (file := known.get(path)) is None:
            name = "/".join(path.relative_to(unpacked).parts[1:]) or path.name
            file = SourceFile(name=name, sha256=keep_source(work, site, path))
        files[path] = file
    images, dsms = ([files[path].name for path in paths] for paths in (survey.images, survey.dsms))
    return Draft(survey.date, list(files.values()), images, dsms, options)
