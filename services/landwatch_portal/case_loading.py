"""Gathers what a case file shows: the surveys, model and layers that the finding was judged by."""

from collections.abc import Iterator

from geoalchemy2.shape import to_shape
from geopandas import GeoSeries
from sqlmodel import col, select

from landwatch_contracts.manifest import SourceFile
from landwatch_contracts.views import Case, Event
from landwatch_platform import keys
from landwatch_platform.signed_urls import url_to_read
from landwatch_platform.stored_evidence import evidence_steps
from landwatch_platform.stored_surveys import load_layers, load_surveys
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.ledger_audit import Finding
from landwatch_platform.tables.portal import LayerVersion, StoredModel
from landwatch_platform.tables.preprocess import Cog, Mapping
from landwatch_platform.timeline import Step
from landwatch_platform.work import Work
from landwatch_reports.case_file import CaseFile, Entry, Source
from landwatch_reports.field_photo import printable_photo

MOST_PHOTOS = 24


def load_case_file(work: Work, case: Case, author: str) -> CaseFile:
    row = work.session.get_one(Finding, case.id)
    finding = row.properties
    steps = evidence_steps(work, row.site, (finding["before_survey"], finding["after_survey"]))
    sources = {survey: _source(work, step) for survey, step in steps.items()}
    after, mapping = sources[finding["after_survey"]], steps[finding["after_survey"]].mapping
    model = finding.get("model") or work.session.get_one(Mapping, mapping).model
    return CaseFile(
        site=row.site,
        finding=finding | {"status": case.status},
        geometry=GeoSeries([to_shape(row.geometry)], crs=4326).to_crs(after.survey.grid.crs)[0],
        before=sources.get(finding["before_survey"]),
        after=after,
        model=f"{work.session.get_one(StoredModel, model).name} {model}",
        layers=load_layers(work, row.site, _layer_numbers(work, row)),
        history=list(_entries(work, case)),
        author=author,
    )


def _source(work: Work, step: Step) -> Source:
    files = [SourceFile(**file) for file in work.session.get_one(Survey, step.survey).files]
    has_cog = work.session.get(Cog, step.preparation) is not None
    cog = url_to_read(work.settings, keys.cog(step.preparation)) if has_cog else None
    return Source(load_surveys(work, [step])[0], files, cog)


def _layer_numbers(work: Work, row: Finding) -> dict[str, int]:
    """A closed finding keeps the verdict of layers that may since have been replaced."""
    named = (row.properties["layer_versions"] or "").split(", ")
    versions = select(LayerVersion).where(LayerVersion.site == row.site)
    layers = work.session.exec(versions.order_by(col(LayerVersion.number)))
    return {each.kind: each.number for each in layers if f"{each.kind}={each.version}" in named}


def _entries(work: Work, case: Case) -> Iterator[Entry]:
    shown = [name for event in case.history for name in event.photos][-MOST_PHOTOS:]
    for event in case.history:
        photos = [
            (name.partition(".")[0], _small(work, case.site, name) if name in shown else None)
            for name in event.photos
        ]
        yield Entry(event.at, event.author, _deed(event), event.text or "", photos)


def _deed(event: Event) -> str:
    deed = {"open": "Opened again", "grown": "Opened again, as it has grown"}.get(event.what)
    deed = deed or event.what.capitalize()
    if event.what == "assigned":
        return f"{deed} to {event.assignee}"
    return f"{deed}: {event.grounds.replace('_', ' ')}" if event.grounds else deed


def _small(work: Work, site: str, name: str) -> bytes | None:
    return printable_photo(work.store.get(keys.photo(site, name)))
