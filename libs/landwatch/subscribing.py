"""What `landwatch subscribe` does, each step returning the lines to print."""

import re
import time
from pathlib import Path
from typing import Any

from landwatch.client import Client
from landwatch_contracts.enums import LayerKind
from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_contracts.subscriptions import DeliveryInfo, SubscriptionInfo

TEST_PATIENCE_S = 60
_ID = re.compile("[0-9a-f]{20}")


def read_area(path: Path, crs: str | None) -> dict[str, Any]:
    """All the file's polygons as one GeoJSON geometry. It is read as a boundary layer is."""
    from landwatch_geo.layer_reader import read_layer
    from landwatch_geo.options import LayerOptions

    layer = read_layer(LayerKind.BOUNDARY, path, LayerOptions(crs=crs))
    return dict(layer.frame.union_all().__geo_interface__)


def confirmation(made: SubscriptionInfo) -> list[str]:
    secret = [f"Signing secret: {made.secret}"] if made.secret else []
    return [
        f"Alerts of {_scope(made)} go to {made.receiver}",
        *secret,
        f"Try it with: landwatch subscribe --test {made.id}",
    ]


def listing(client: Client, site: str | None) -> list[str]:
    lines = []
    for row in client.call("GET", "/subscriptions"):
        each = SubscriptionInfo(**row)
        if site is None or each.site in (None, site):
            lines += [
                f"{each.id}  {each.receiver}  {each.name or ''}".rstrip(),
                f"  {', '.join(each.verdicts + (each.kinds or []))} of {_scope(each)}",
                f"  {each.last_outcome or 'Nothing sent yet'}; {each.pending} waiting",
            ]
    return lines or ["There are no subscriptions."]


def delivery_log(client: Client, subscription: str) -> list[str]:
    lines = []
    for each in _deliveries(client, subscription):
        what = f"{len(each.findings)} findings of {each.site}" if each.site else "test"
        lines.append(f"{each.created_at:%Y-%m-%d %H:%M:%S %Z}  {each.state}  {what}")
        lines += [f"  {entry['at'][11:19]}  {entry['outcome']}" for entry in each.log[-3:]]
    return lines or ["Nothing has been sent."]


def send_test(client: Client, subscription: str) -> list[str]:
    earlier = {each.id for each in _deliveries(client, subscription)}
    client.call("POST", f"{_path(subscription)}/test")
    deadline = time.monotonic() + TEST_PATIENCE_S
    while time.monotonic() < deadline:
        for each in _deliveries(client, subscription):
            if each.site is None and each.id not in earlier and each.log:
                if each.state != "delivered":
                    raise LandwatchError(f"The test did not arrive. {each.log[-1]['outcome']}.")
                return [f"The test arrived. {each.log[-1]['outcome']}."]
        time.sleep(0.2)
    raise LandwatchError("The test has not been sent yet. Check that the notifier is running.")


def end(client: Client, url_or_id: str, site: str | None) -> list[str]:
    if _ID.fullmatch(url_or_id):
        client.call("DELETE", _path(url_or_id))
        return [f"Subscription {url_or_id} has ended."]
    rows = client.call("POST", "/subscriptions/endings", json={"url": url_or_id, "site": site})
    if not rows:
        raise InputError("No alerts go to that URL. See `landwatch subscribe --list`.")
    ended = (SubscriptionInfo(**row) for row in rows)
    return [f"No more alerts of {_scope(each)} go to {each.receiver}" for each in ended]


def _deliveries(client: Client, subscription: str) -> list[DeliveryInfo]:
    rows = client.call("GET", f"{_path(subscription)}/deliveries", params={"limit": 20})
    return [DeliveryInfo(**row) for row in rows]


def _path(subscription: str) -> str:
    if not _ID.fullmatch(subscription):
        raise InputError("Give a subscription's id. See `landwatch subscribe --list`.")
    return f"/subscriptions/{subscription}"


def _scope(subscription: SubscriptionInfo) -> str:
    return f"{subscription.site or 'every site'}{' within its area' if subscription.area else ''}"
