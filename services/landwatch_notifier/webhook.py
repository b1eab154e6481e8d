"""One POST of a bare GeoJSON FeatureCollection, signed as Standard Webhooks lays down."""

import asyncio
import json
from typing import Any

import httpx
from standardwebhooks.webhooks import Webhook

from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Subscription


def make_client() -> httpx.AsyncClient:
    direct = dict.fromkeys(("all://127.0.0.1", "all://localhost"))  # Never through a proxy.
    return httpx.AsyncClient(timeout=None, limits=httpx.Limits(), mounts=direct)


async def post(
    client: httpx.AsyncClient,
    subscription: Subscription,
    delivery_id: str,
    features: list[dict[str, Any]],
    timeout_s: float,
) -> tuple[bool, str]:
    """Whether it arrived, and the outcome in words. No redirect is followed and no body read."""
    body, sent_at = json.dumps({"type": "FeatureCollection", "features": features}), now()
    headers = {
        "content-type": "application/json",
        "user-agent": "Landwatch",
        "webhook-id": delivery_id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": Webhook(subscription.secret).sign(delivery_id, sent_at, body),
    }
    try:
        async with (
            asyncio.timeout(timeout_s),
            client.stream("POST", subscription.url, content=body, headers=headers) as response,
        ):
            return response.is_success, f"HTTP {response.status_code}"
    except TimeoutError:
        return False, f"No answer in {timeout_s:g} s"
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return False, f"{type(error).__name__}: {error}"
