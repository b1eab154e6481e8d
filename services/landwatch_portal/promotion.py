"""Scores a model against the one that a site uses, on the site's latest survey and register."""

from landwatch_analysis.promotion import Trial, try_candidate
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError
from landwatch_platform.model_store import LoadedModels
from landwatch_platform.site_plan import SitePlan
from landwatch_platform.stored_surveys import latest_layers, load_layers, load_surveys
from landwatch_platform.timeline import Timeline
from landwatch_platform.work import Work


def score_model(work: Work, plan: SitePlan, candidate: str) -> Trial:
    steps = Timeline.current(work.session, plan.site).steps
    number = latest_layers(work.session, plan.site).get(LayerKind.REGISTER)
    if not (steps and number):
        raise InputError(f"{plan.site} needs a finished survey and a register to score a model.")
    register = load_layers(work, plan.site, {LayerKind.REGISTER: number})[LayerKind.REGISTER]
    surveys = load_surveys(work, steps)
    survey = ([s for s in surveys if s.alignment.state != "failed"] or surveys)[-1]
    models = LoadedModels()
    new, old = models.get(work, candidate), models.get(work, plan.model_id)
    return try_candidate(new, old, survey.image, survey.coverage, survey.grid, register)
