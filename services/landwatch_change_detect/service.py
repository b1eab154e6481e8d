"""Joins a survey's blocks, and compares a site's surveys in order of date."""

from landwatch_change_detect.join import join_survey
from landwatch_change_detect.order import renew_timeline
from landwatch_contracts.messages import SiteChanged, SurveyMapped
from landwatch_contracts.routes import Service
from landwatch_platform.fairness import SURVEY_LANES, lane_for
from landwatch_platform.handling import Handler
from landwatch_platform.work import Backends, Work
from landwatch_platform.worker import Worker


def serve(backends: Backends) -> None:
    handlers = [
        Handler(SurveyMapped, take_survey, SURVEY_LANES),
        Handler(SiteChanged, take_change, SURVEY_LANES),
    ]
    Worker(Service.CHANGE_DETECT, handlers).serve(backends)


def take_survey(message: SurveyMapped, work: Work) -> None:
    work.claim("change-detect", message.site)
    with lane_for(work, message.site):
        join_survey(message, work)
        renew_timeline(message, work)


def take_change(message: SiteChanged, work: Work) -> None:
    work.claim("change-detect", message.site)
    with lane_for(work, message.site):
        renew_timeline(message, work)
