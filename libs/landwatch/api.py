"""The Python API: `landwatch run` as a function."""

import datetime
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from geopandas import GeoDataFrame

from landwatch.inputs import SurveyInput, check_together
from landwatch.pipeline import OnProgress, Pipeline
from landwatch_analysis.thresholds import read_thresholds
from landwatch_contracts.enums import LayerKind
from landwatch_geo.gather import gather_surveys
from landwatch_geo.imagery import open_orthophoto
from landwatch_geo.layer_reader import read_layer
from landwatch_geo.options import ImageryOptions, LayerOptions
from landwatch_models.model import load_model
from landwatch_reports.boundary import clip_results
from landwatch_reports.outputs import check_out, write_outputs
from landwatch_reports.summary import summarise

__all__ = ["ImageryOptions", "LayerOptions", "Results", "run"]

File = str | Path


@dataclass(frozen=True)
class Results:
    """The frames are in WGS 84, and hold what the output files do."""

    findings: GeoDataFrame
    buildings: GeoDataFrame
    register: GeoDataFrame | None
    """Each entry of the register near the surveys, with its `result`."""
    summary: dict[str, Any]
    notes: list[str]
    """How the layers were read, and whatever should be known about the surveys."""


def run(
    images: File | Sequence[File],
    out: File | None = None,
    *,
    zones: File | None = None,
    register: File | None = None,
    assets: File | None = None,
    parcels: File | None = None,
    boundary: File | None = None,
    zones_are: Literal["allowed", "forbidden"] | None = None,
    dsms: Sequence[File] = (),
    site: str = "",
    date: datetime.date | None = None,
    model: File | None = None,
    polygons: bool = False,
    imagery: ImageryOptions | None = None,
    layer_options: LayerOptions | None = None,
    thresholds: Mapping[str, float] | None = None,
    on_progress: OnProgress = lambda task, done, total: None,
) -> Results:
    """Maps the images, compares their dates and judges what it finds.

    The arguments are the options of `landwatch run`. Files are written only if `out` is given.
    Raises `InputError` for a file or option that cannot be used.
    """
    paths = [Path(image) for image in ([images] if isinstance(images, File) else images)]
    surfaces = [Path(dsm) for dsm in dsms]
    given = zip(LayerKind, (zones, register, assets, parcels, boundary), strict=True)
    layer_files = {kind: Path(file) for kind, file in given if file is not None}
    if out is not None:
        check_out(Path(out), [*paths, *surfaces, *layer_files.values()])
    imagery, layer_options = imagery or ImageryOptions(), layer_options or LayerOptions()
    if zones_are:
        layer_options = LayerOptions(**{**dict(layer_options), "zones_are": zones_are})

    with tempfile.TemporaryDirectory(prefix="landwatch-") as scratch:
        surveys = [
            SurveyInput(files, open_orthophoto(files.images, imagery), imagery)
            for files in gather_surveys(paths, Path(scratch), date=date, dsms=surfaces)
        ]
        layers = {kind: read_layer(kind, file, layer_options) for kind, file in layer_files.items()}
        check_together(surveys, layers.values())
        loaded = load_model(None if model is None else Path(model))
        settled = read_thresholds({**loaded.card.thresholds, **(thresholds or {})})
        results = Pipeline(loaded, settled, Path(scratch), on_progress).run(site, surveys, layers)
        results = clip_results(results)
        if out is None:
            summary = summarise(results)
        else:
            on_progress("Writing the report", 0, 1)
            summary = write_outputs(results, Path(out), polygons=polygons)
            on_progress("Writing the report", 1, 1)

    notes = [layer.description for layer in layers.values()]
    for source, survey in zip(surveys, results.surveys, strict=True):
        notes += source.files.notes
        notes += [f"{survey.name}: {flag}" for flag in survey.quality.flags]
        if survey.alignment.state == "failed":
            notes.append(f"{survey.name} could not be aligned, so it gives at most `inspect`.")
        if survey.date is None and len(surveys) > 1:
            notes.append(
                f"The survey {survey.name} has no date, so it is taken in the order given and "
                "gives at most `inspect`. Put a date such as 2026-03-01 in its name."
            )
    return Results(
        findings=results.findings.to_crs(4326),
        buildings=results.surveys[-1].footprints.to_crs(4326),
        register=results.register.entries.to_crs(4326) if results.register else None,
        summary=summary,
        notes=notes,
    )
