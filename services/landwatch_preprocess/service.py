"""Puts surveys on their site's grid, and hands out their blocks."""

from landwatch_contracts.messages import SiteChanged, SurveyIngested, SurveyMapped
from landwatch_contracts.routes import Service
from landwatch_platform.handling import Handler
from landwatch_platform.work import Backends
from landwatch_platform.worker import Worker
from landwatch_preprocess.display import store_cog
from landwatch_preprocess.prepare import prepare_survey, queue_unmapped


def serve(backends: Backends) -> None:
    handlers = [
        Handler(SurveyIngested, prepare_survey),
        Handler(SiteChanged, queue_unmapped),
        Handler(SurveyMapped, store_cog, blocking=False),
    ]
    Worker(Service.PREPROCESS, handlers).serve(backends)
