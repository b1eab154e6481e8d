"""How much work waits, and for how long it has."""

import datetime

from sqlmodel import col, func, select

from landwatch_contracts.operations import QueueInfo, QueuesInfo
from landwatch_contracts.routes import ROUTES
from landwatch_platform import metrics
from landwatch_platform.tables.bus import DeadLetter, Outgoing, Unhandled
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.work import Backends


def read_queues(backends: Backends) -> QueuesInfo:
    infos = backends.linked().consumers(ROUTES)
    first = select(Unhandled.consumer, func.min(Unhandled.created_at)).group_by(Unhandled.consumer)
    letters = select(DeadLetter.consumer, func.count()).group_by(DeadLetter.consumer)
    with backends.work() as work:
        letters = letters.where(~col(DeadLetter.discarded))
        oldest, dead = dict(work.session.exec(first).all()), dict(work.session.exec(letters).all())
        outbox = work.session.exec(select(func.count()).select_from(Outgoing)).one()
    queues = [
        QueueInfo(
            consumer=route.consumer,
            service=route.receiver,
            event=route.message.event,
            waiting=info.num_pending or 0,
            in_hand=info.num_ack_pending or 0,
            oldest_s=_age_s(oldest.get(route.consumer)),
            dead_letters=dead.get(route.consumer, 0),
        )
        for route, info in zip(ROUTES, infos, strict=True)
    ]
    return QueuesInfo(queues=queues, outbox=outbox)


def measure_system(backends: Backends | None) -> None:
    """With no servers to ask, it reports no queue rather than stale ones."""
    if backends is None:
        for gauge in metrics.QUEUE, metrics.QUEUE_LAG, metrics.DEAD_LETTERS:
            gauge.clear()
        return
    found = read_queues(backends)
    metrics.OUTBOX.set(found.outbox)
    for queue in found.queues:
        metrics.QUEUE.labels(queue.consumer, "waiting").set(queue.waiting)
        metrics.QUEUE.labels(queue.consumer, "in_hand").set(queue.in_hand)
        metrics.QUEUE_LAG.labels(queue.consumer).set(queue.oldest_s or 0)
        metrics.DEAD_LETTERS.labels(queue.consumer).set(queue.dead_letters)
    pending = select(func.min(Delivery.created_at)).where(Delivery.state == "pending")
    with backends.work() as work:
        metrics.DELIVERY_LAG.set(_age_s(work.session.exec(pending).one()) or 0)


def _age_s(since: datetime.datetime | None) -> float | None:
    return None if since is None else max((now() - since).total_seconds(), 0)
