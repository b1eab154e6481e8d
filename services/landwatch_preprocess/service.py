"""Puts surveys on their site's grid, and hands out their blocks."""

from landwatch_contracts.messages import SiteChanged, SurveyIngested, SurveyMapped
from landwatch_contracts.routes import Service
from landwatch_platform.fairness import SURVEY_LANES
from landwatch_platform.handling import Handler
from landwatch_platform.work import Backends
from landwatch_platform.worker import Worker
from landwatch_preprocess.display import store_cog
from landwatch_preprocess.prepare import prepare_survey, queue_unmapped
from landwatch_preprocess.tidy import keep_tidy


def serve(backends: Backends) -> None:
    handlers = [
        Handler(SurveyIngested, prepare_survey, SURVEY_LANES),
        Handler(SiteChanged, queue_unmapped),
        Handler(SurveyMapped, store_cog, SURVEY_LANES, blocking=False),
    ]
    Worker(Service.PREPROCESS, handlers, [keep_tidy]).serve(backends)
