"""Nothing lost, and nothing doubled."""

import json
from collections import Counter

from sqlmodel import select

from landwatch_platform.tables.notifier import Delivery

SAME = ("kind", "verdict", "area_m2", "confidence", "patch", "register_id", "status")


def outcome(stack, site):
    """Which survey became the reference, since positions follow it, and the findings."""
    surveys = stack.client.surveys(site)
    assert len(surveys) == 2, f"{site} has a survey twice"
    first = [survey.alignment["state"] for survey in surveys].index("reference")
    described = (
        json.dumps([*map(finding["properties"].get, SAME), finding["geometry"]])
        for finding in stack.client.findings(site)
    )
    return first, sorted(described)


def deliveries(stack, subscription):
    with stack.backends.work() as work:
        own = select(Delivery.id, Delivery.state).where(Delivery.subscription == subscription)
        return dict(work.session.exec(own).all())


def check_alerts(stack, sites, posts, subscription):
    bodies = {}
    for alert, body in posts:
        assert bodies.setdefault(alert, body) == body, f"{alert} came again with other findings"
    assert deliveries(stack, subscription) == dict.fromkeys(bodies, "delivered")
    told = [feature["properties"] for body in bodies.values() for feature in body["features"]]
    times = Counter((f["id"], f["verdict"], f["area_m2"], f["status"]) for f in told)
    assert max(times.values()) == 1, f"Told twice under different ids: {times.most_common(1)}"
    withdrawn = {finding["id"] for finding in told if finding["status"] == "withdrawn"}
    for site in sites:
        standing = stack.findings(site)
        due = {(i, f["verdict"]) for i, f in standing.items() if f["verdict"] != "info"}
        heard = {(f["id"], f["verdict"]) for f in told if f["site"] == site}
        assert due and due <= heard, f"{site}: no alert came for {due - heard}"
        stale = {i for i, _ in heard} - set(standing) - withdrawn
        assert not stale, f"{site}: nobody was told that {stale} no longer hold"
    return len(bodies)
