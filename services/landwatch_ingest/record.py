"""Checks a draft, and records it as a new survey or as a revision of one."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from geoalchemy2.shape import from_shape, to_shape

from landwatch_contracts.errors import InputError
from landwatch_contracts.ids import content_id
from landwatch_contracts.messages import SiteChanged, SurveyIngested
from landwatch_geo.grid import WIDEST_SITE_DEGREES, Grid
from landwatch_geo.imagery import Orthophoto, open_orthophoto
from landwatch_geo.options import ImageryOptions
from landwatch_ingest.drafts import Draft
from landwatch_platform.logs import log
from landwatch_platform.model_store import shipped_model_id
from landwatch_platform.site_plan import PlannedSurvey, SitePlan, read_plan
from landwatch_platform.sources import sources_folder
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.work import Work

NEAR_DEGREES = 0.2
"""About 20 km. Further from all the site's surveys, its layers would say nothing true."""
TICK = datetime.timedelta(microseconds=1)


def record_surveys(
    work: Work, site: str, drafts: Sequence[Draft], received_at: datetime.datetime
) -> list[str]:
    """Returns their ids. The caller holds the site's lock."""
    return [
        _record(work, read_plan(work.session, site), draft, received_at + number * TICK)
        for number, draft in enumerate(drafts)
    ]


def _record(work: Work, plan: SitePlan, draft: Draft, received_at: datetime.datetime) -> str:
    if known := _known(work, plan, draft):
        return known.id
    revisions = _revisions(plan, draft)
    draft = _completed(draft, revisions)
    if known := _known(work, plan, draft):
        return known.id
    survey_id = content_id(plan.site, draft.date, draft.content)
    while plan.find(survey_id):  # It was refused before, and that row stays.
        survey_id = content_id(survey_id)
    row = Survey(
        id=survey_id,
        site=plan.site,
        lineage=revisions[0].row.lineage if revisions else survey_id,
        revision=revisions[-1].row.revision + 1 if revisions else 1,
        name=draft.name,
        date=draft.date,
        files=[file.model_dump() for file in draft.files],
        images=draft.images,
        dsms=draft.dsms,
        options=draft.options,
        default_model=shipped_model_id(),
        received_at=received_at,
    )
    try:
        orthophoto = _check(work, plan, draft)
        row.epsg = Grid.at(*orthophoto.centre, 1).epsg
        row.outline = from_shape(orthophoto.outline, srid=4326)
        work.publish(SurveyIngested(site=plan.site, survey=survey_id))
        overtook = any(survey.first_received_at > received_at for survey in plan.surveys)
        if revisions or overtook:  # Either may change what the others are aligned to.
            work.publish(SiteChanged(site=plan.site))
    except InputError as error:
        row.error = str(error)
        log.warning("Refused survey %s: %s", survey_id, error)
    work.session.add(row)
    return survey_id


def _known(work: Work, plan: SitePlan, draft: Draft) -> PlannedSurvey | None:
    """The same bytes are the same survey, unless they come with another date.

    A refusal stands only while it holds: the survey that it lay far from may have been withdrawn.
    """
    same = [
        survey
        for survey in plan.surveys
        if draft.date in (None, survey.date, survey.row.date)
        and Draft.of(survey.row).content == draft.content
    ]
    if accepted := [survey for survey in same if not survey.row.error]:
        return accepted[0]
    if same and draft.images:
        with suppress(InputError):
            _check(work, plan, draft)
            return None
    return same[0] if same else None


def _revisions(plan: SitePlan, draft: Draft) -> list[PlannedSurvey]:
    """Of the survey that the draft adds to: that of its date, or the last if neither has one."""
    standing = [survey for survey in plan.surveys if not survey.withdrawn]
    if draft.date:
        owners = [s for s in standing if s.date == draft.date and not s.replaced]
        owners.sort(key=lambda survey: not survey.error)
    else:
        parts = [s for s in standing[-1:] if not (draft.images and s.row.images)]
        owners = [survey for survey in parts if survey.date is None]
    lineage = owners[-1].row.lineage if owners else None
    revisions = [survey for survey in plan.surveys if survey.row.lineage == lineage]
    return sorted(revisions, key=lambda survey: survey.row.revision)


def _completed(draft: Draft, revisions: Sequence[PlannedSurvey]) -> Draft:
    """With the files of the revision in force, and of a refused one that only lacked this part."""
    standing = [survey for survey in revisions if not survey.withdrawn]
    if standing and standing[-1].row.error and not (draft.images and standing[-1].row.images):
        draft = draft.after(Draft.of(standing[-1].row))
    for survey in standing:
        if not survey.excluded_as:
            draft = draft.after(Draft.of(survey.row))
    if not draft.images:
        remedy = "Upload the orthophoto with the same date, and they will form one survey."
        return replace(draft, error=f"{draft.name} came without an orthophoto. {remedy}")
    return draft


def _check(work: Work, plan: SitePlan, draft: Draft) -> Orthophoto:
    if draft.error:
        raise InputError(draft.error)
    with sources_folder(work, plan.site, draft.files) as folder:
        paths = [folder / name for name in draft.images]
        orthophoto = open_orthophoto(paths, ImageryOptions(**draft.options))
        outline, (longitude, latitude) = orthophoto.outline, orthophoto.centre
    apart = [outline.distance(to_shape(survey.row.outline)) for survey in plan.active]
    if apart and (min(apart) > NEAR_DEGREES or apart[0] > WIDEST_SITE_DEGREES):
        raise InputError(
            f"{draft.name} lies at latitude {latitude:.4f}, longitude {longitude:.4f}, nowhere "
            f"near {plan.active[0].row.name}. Check its georeference, or upload it to another "
            "site. If the other is the mistake, withdraw that and upload this one again."
        )
    return orthophoto
