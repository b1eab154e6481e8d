"""Joins a survey's blocks, and compares a site's surveys in order of date."""

from landwatch_change_detect.join import join_survey
from landwatch_change_detect.order import renew_timeline
from landwatch_contracts.messages import SiteChanged, SurveyMapped
from landwatch_contracts.routes import Service
from landwatch_platform.handling import Handler
from landwatch_platform.work import Backends, Work
from landwatch_platform.worker import Worker


def serve(backends: Backends) -> None:
    handlers = [Handler(SurveyMapped, take_survey), Handler(SiteChanged, renew_timeline)]
    Worker(Service.CHANGE_DETECT, handlers).serve(backends)


def take_survey(message: SurveyMapped, work: Work) -> None:
    join_survey(message, work)
    renew_timeline(message, work)
