"""Tells subscribers of findings. The queue is a table, so a dead receiver holds up no message."""

from landwatch_contracts.messages import FindingsRaised
from landwatch_contracts.routes import Service
from landwatch_notifier.courier import deliver_due
from landwatch_notifier.fan_out import queue_deliveries
from landwatch_notifier.trials import queue_trials
from landwatch_platform.handling import Handler
from landwatch_platform.work import Backends
from landwatch_platform.worker import Worker


def serve(backends: Backends) -> None:
    handlers = [Handler(FindingsRaised, queue_deliveries, blocking=False)]
    Worker(Service.NOTIFIER, handlers, [deliver_due, queue_trials]).serve(backends)
