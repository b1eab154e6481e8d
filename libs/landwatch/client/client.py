"""What the commands do with a running system, as plain methods."""

import datetime
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from landwatch.client.connection import Connection, site_path
from landwatch.client.files import OnProgress, send_files, unwatched
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_contracts.manifest import FileSet, Manifest
from landwatch_contracts.resources import (
    LayerInfo,
    SiteInfo,
    SurveyInfo,
    SurveyState,
    UploadInfo,
)
from landwatch_contracts.subscriptions import SubscriptionInfo
from landwatch_geo.file_names import image_sidecars, is_sidecar, is_surface_model, layer_sidecars
from landwatch_geo.options import ImageryOptions, LayerOptions
from landwatch_reports import folder

POLL_S = 0.15
CHECK_S = 5
PAGE = 5000


class Client(Connection):
    def subscribe(self, url: str, site: str | None = None, **filters: Any) -> SubscriptionInfo:
        wanted = {"url": url, "site": site, **filters}
        return SubscriptionInfo(**self.call("POST", "/subscriptions", json=wanted))

    def layer(
        self, site: str, kind: LayerKind | str, path: Path, options: LayerOptions | None = None
    ) -> LayerInfo:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if path.is_dir():
            inside = sorted(file for file in path.resolve().rglob("*") if file.is_file())
            if not inside:
                raise InputError(f"{path} is an empty folder. Give a vector file.")
            files = send_files(self, site, inside, root=path.resolve().parent)
        else:
            files = send_files(self, site, [path, *layer_sidecars(path)])
        given = FileSet(files=files, options=options.model_dump(mode="json") if options else {})
        address = f"{site_path(site)}/layers/{kind}"
        return LayerInfo(**self.call("POST", address, json=given.model_dump(mode="json")))

    def upload(
        self,
        site: str,
        paths: Sequence[Path],
        *,
        date: datetime.date | None = None,
        dsms: Sequence[Path] = (),
        options: ImageryOptions | None = None,
        on_progress: OnProgress = unwatched,
        on_note: Callable[[str], object] = lambda note: None,
    ) -> list[UploadInfo]:
        """One upload for each survey among the files, folders and zips, oldest first."""
        uploads = []
        with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
            for day, files, heights in _sort(paths, Path(scratch), date, dsms, on_note):
                manifest = Manifest(
                    files=send_files(self, site, files, heights, on_progress),
                    date=day,
                    options=options.model_dump(mode="json") if options else {},
                ).model_dump(mode="json")
                answer = self.call("POST", f"{site_path(site)}/uploads", json=manifest)
                uploads.append(UploadInfo(**answer))
        return uploads

    def wait(self, upload: UploadInfo, on_progress: OnProgress = unwatched) -> list[SurveyInfo]:
        """Returns when its findings are stored. Raises with the message of a failed survey."""
        while True:
            upload = self._refreshed(upload)
            for survey in upload.surveys:
                done = survey.blocks_done + (survey.state is SurveyState.DONE)
                on_progress(f"Mapping {survey.name}", done, survey.blocks + 1)
                if survey.state is SurveyState.FAILED:
                    raise InputError(survey.error)
                if survey.state is SurveyState.HELD:
                    raise LandwatchError(survey.error)
            if upload.surveys and not any(survey.state.is_moving for survey in upload.surveys):
                return upload.surveys
            time.sleep(POLL_S)

    def await_check(self, upload: UploadInfo) -> None:
        """Raises if the files are refused, which takes a moment. It does not wait out a queue."""
        deadline = time.monotonic() + CHECK_S
        while not (upload := self._refreshed(upload)).surveys and time.monotonic() < deadline:
            time.sleep(POLL_S)
        for survey in upload.surveys:
            if survey.state is SurveyState.FAILED:
                raise InputError(survey.error)

    def _refreshed(self, upload: UploadInfo) -> UploadInfo:
        upload = UploadInfo(**self.call("GET", f"{site_path(upload.site)}/uploads/{upload.id}"))
        if upload.error:
            raise LandwatchError(upload.error)
        return upload

    def site(self, site: str) -> SiteInfo:
        return SiteInfo(**self.call("GET", site_path(site)))

    def settle(self, site: str, patience_s: float = float("inf")) -> SiteInfo:
        """Waits until the findings reflect every survey, correction, layer and model so far."""
        deadline = time.monotonic() + patience_s
        while not (info := self.site(site)).settled and time.monotonic() < deadline:
            if info.error:
                raise LandwatchError(info.error)
            time.sleep(POLL_S)
        return info

    def surveys(self, site: str) -> list[SurveyInfo]:
        return [SurveyInfo(**row) for row in self.call("GET", f"{site_path(site)}/surveys")]

    def findings(self, site: str, **filters: Any) -> list[dict[str, Any]]:
        """GeoJSON Features, most urgent first. The filters are `status`, `verdict` and `kind`."""
        features: list[dict[str, Any]] = []
        while True:
            query = {**filters, "limit": PAGE, "offset": len(features)}
            page = self.call("GET", f"{site_path(site)}/findings", params=query)["features"]
            features += page
            if len(page) < PAGE:
                return features

    def export(self, site: str, out: Path, *, polygons: bool = False) -> None:
        address, query = f"{site_path(site)}/export", {"polygons": polygons}
        with folder.replacing(out) as fresh, tempfile.TemporaryFile() as archive:
            with self.stream("GET", address, params=query) as response:
                archive.writelines(response.iter_bytes())
            with zipfile.ZipFile(archive) as packed:
                packed.extractall(fresh, set(packed.namelist()) & set(folder.NAMES))


def _sort(
    paths: Sequence[Path],
    scratch: Path,
    date: datetime.date | None,
    dsms: Sequence[Path],
    on_note: Callable[[str], object],
) -> list[tuple[datetime.date | None, list[Path], Sequence[Path]]]:
    """Each survey's date, files and surface models. Parts with no orthophoto join a stored one."""
    from landwatch_geo.dates import find_date
    from landwatch_geo.found_image import inspect
    from landwatch_geo.gather import gather_surveys

    def is_part(path: Path) -> bool:
        named_dsm = path.is_file() and is_surface_model(path.name)
        return is_sidecar(path.name) or (named_dsm and inspect(path).heights)

    if all(map(is_part, paths)):
        parts: dict[datetime.date | None, list[Path]] = {}
        for path in (*paths, *dsms):
            beside = image_sidecars(path) if path.is_file() else []
            parts.setdefault(date or find_date(path.stem), []).extend([path, *beside])
        heights = [path for path in (*paths, *dsms) if not is_sidecar(path.name)]
        return [(day, files, heights) for day, files in parts.items()]
    surveys = gather_surveys(paths, scratch, date=date, dsms=dsms)
    for survey in surveys:
        for note in survey.notes:
            on_note(note)
        if survey.date is None:
            on_note(
                f"The survey {survey.name} has no date, so it is placed on the day of its upload "
                "and gives at most `inspect`. Put that right with `landwatch survey redate`."
            )
    return [(s.date, [*s.images, *s.dsms, *s.sidecars], s.dsms) for s in surveys]
