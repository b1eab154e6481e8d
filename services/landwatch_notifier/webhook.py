"""One POST of a bare GeoJSON FeatureCollection, signed as Standard Webhooks lays down."""

import asyncio
import json

import httpx
from standardwebhooks.webhooks import Webhook

from landwatch_notifier.digest import Digest, Outcome
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Subscription


def make_client() -> httpx.AsyncClient:
    direct = dict.fromkeys(("all://127.0.0.1", "all://localhost"))  # Never through a proxy.
    return httpx.AsyncClient(timeout=None, limits=httpx.Limits(), mounts=direct)


async def post(
    client: httpx.AsyncClient, subscription: Subscription, digest: Digest, timeout_s: float
) -> Outcome:
    """No redirect is followed and no body read."""
    body, sent_at = json.dumps({"type": "FeatureCollection", "features": digest.features}), now()
    headers = {
        "content-type": "application/json",
        "user-agent": "Landwatch",
        "webhook-id": digest.id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": Webhook(subscription.secret).sign(digest.id, sent_at, body),
    }
    try:
        async with (
            asyncio.timeout(timeout_s),
            client.stream("POST", subscription.url, content=body, headers=headers) as response,
        ):
            return Outcome(response.is_success, f"HTTP {response.status_code}")
    except TimeoutError:
        return Outcome(False, f"No answer in {timeout_s:g} s")
    except httpx.NetworkError as error:
        return Outcome(False, f"{type(error).__name__}: {error}")
    except httpx.HTTPError as error:  # Its text could quote the request.
        return Outcome(False, type(error).__name__)
