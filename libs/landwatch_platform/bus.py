"""The connection to NATS, and the stream and consumers that must exist there."""

from collections.abc import Iterable

from faststream.nats import NatsBroker
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, RetentionPolicy, StreamConfig
from nats.js.errors import NotFoundError

from landwatch_contracts.routes import ROUTES, STREAM, STREAM_SUBJECTS, Route
from landwatch_platform.logs import log
from landwatch_platform.settings import Settings

FINISH_S = 20
"""How long a process that is told to stop may take over the message in hand."""


def make_broker(settings: Settings, *, quiet: bool = False) -> NatsBroker:
    async def complain(error: Exception) -> None:
        if not quiet:
            log.warning("NATS does not answer: %r", error)

    return NatsBroker(
        settings.nats_url.get_secret_value().split(","),
        max_reconnect_attempts=-1,
        reconnect_time_wait=1,
        ping_interval=10,
        error_cb=complain,
        graceful_timeout=FINISH_S,
        logger=None,
        apply_types=False,
    )


async def declare(
    jetstream: JetStreamContext, settings: Settings, routes: Iterable[Route] = ROUTES
) -> None:
    """Makes what is missing. A message is kept until each of its consumers has acknowledged it."""
    try:
        await jetstream.stream_info(STREAM)
    except NotFoundError:
        await jetstream.add_stream(
            StreamConfig(
                STREAM,
                subjects=[STREAM_SUBJECTS],
                retention=RetentionPolicy.INTEREST,
                num_replicas=settings.nats_replicas,
            )
        )
    for route in routes:
        config = ConsumerConfig(
            durable_name=route.consumer,
            filter_subject=route.message.subject(),
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=settings.ack_wait_s,
            max_deliver=-1,  # JetStream would count outages and waiting too: see `attempts`.
            max_ack_pending=-1,
        )
        await jetstream.add_consumer(STREAM, config)
