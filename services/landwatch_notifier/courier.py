"""Sends the deliveries that are due: one at a time to each receiver, all receivers at once."""

import asyncio
from importlib import import_module

import anyio
import httpx

from landwatch_contracts.errors import InputError
from landwatch_contracts.subscriptions import Channel
from landwatch_notifier import deliveries, webhook
from landwatch_notifier.digest import Digest, Outcome
from landwatch_platform import metrics, tracing
from landwatch_platform.errors import is_outage
from landwatch_platform.logs import log
from landwatch_platform.receivers import channel_of
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Backends

POLL_S = 0.25
RENEW_S = 5
LONGEST_TRY_S = 120
"""For e-mail and Apprise, which draw pictures and then take several steps."""
SENDERS = {Channel.EMAIL: "landwatch_notifier.mail", Channel.APPRISE: "landwatch_notifier.chat"}
"""Modules with a blocking `send`. Each is imported when it is first needed."""


async def deliver_due(backends: Backends) -> None:
    sending: dict[str, asyncio.Task[None]] = {}
    async with webhook.make_client() as client:
        while True:
            sending = {key: task for key, task in sending.items() if not task.done()}
            if claimed := await asyncio.to_thread(deliveries.claim, backends, list(sending)):
                sending[claimed[1].id] = asyncio.create_task(_deliver(backends, client, *claimed))
            else:
                await asyncio.sleep(POLL_S)


async def _deliver(
    backends: Backends, client: httpx.AsyncClient, delivery: Delivery, subscription: Subscription
) -> None:
    with tracing.span("deliver", delivery.trace, {"delivery": delivery.id}):
        attempt = asyncio.create_task(_try(backends, client, delivery, subscription))
        while not (await asyncio.wait([attempt], timeout=RENEW_S))[0]:
            await asyncio.to_thread(deliveries.renew, backends, delivery)
        outcome = attempt.result()
        log.info("Delivery %s to subscription %s: %s", delivery.id, subscription.id, outcome.words)
    metrics.DELIVERIES.labels("delivered" if outcome.arrived else "failed").inc()
    await asyncio.to_thread(deliveries.record, backends, delivery.id, outcome)


async def _try(
    backends: Backends, client: httpx.AsyncClient, delivery: Delivery, subscription: Subscription
) -> Outcome:
    if subscription.ended_at:
        return Outcome(False, "The subscription has ended")
    try:
        digest = await asyncio.to_thread(deliveries.load_digest, backends, delivery)
        if channel_of(subscription.url) is Channel.WEBHOOK:
            timeout_s = backends.settings.webhook_timeout_s
            return await webhook.post(client, subscription, digest, timeout_s)
        return await _in_own_thread(backends, subscription.url, digest)
    except TimeoutError:
        return Outcome(False, f"Not done in {LONGEST_TRY_S} s")
    except InputError as error:
        return Outcome(False, str(error))
    except Exception as error:  # Its text could hold the URL.
        cause = "The database or the object store does not answer"
        return Outcome(False, cause if is_outage(error) else f"Failed with {type(error).__name__}")


async def _in_own_thread(backends: Backends, url: str, digest: Digest) -> Outcome:
    """In a shared pool, enough dead receivers would leave no thread for the living."""

    def send() -> Outcome:
        outcome: Outcome = import_module(SENDERS[channel_of(url)]).send(backends, url, digest)
        return outcome

    with anyio.fail_after(LONGEST_TRY_S):
        own = anyio.CapacityLimiter(1)
        return await anyio.to_thread.run_sync(send, abandon_on_cancel=True, limiter=own)
