"""The deliveries that wait, in a table that any number of notifiers share."""

import datetime
from collections.abc import Collection

from sqlalchemy.orm import aliased
from sqlmodel import col, exists, select

from landwatch_notifier.digest import Digest, Outcome
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.ledger_audit import Alert
from landwatch_platform.tables.notifier import Delivery
from landwatch_platform.tables.portal import Subscription
from landwatch_platform.work import Backends

LEASE = datetime.timedelta(seconds=15)
"""A delivery in hand is due again after this, so another process takes it if this one dies."""
LONGEST_PAUSE_S = 600
LOGGED_TRIES = 20


def claim(backends: Backends, busy: Collection[str]) -> tuple[Delivery, Subscription] | None:
    earlier = aliased(Delivery)
    overtakes = exists().where(  # A withdrawal must not arrive before the alert that it undoes.
        col(earlier.subscription) == Delivery.subscription,
        col(earlier.state) == "pending",
        col(earlier.created_at) < Delivery.created_at,
        col(earlier.findings).op("&&")(Delivery.findings),
    )
    due = (
        select(Delivery, Subscription)
        .join(Subscription)
        .where(Delivery.state == "pending", Delivery.due_at <= now(), ~overtakes)
        .where(col(Subscription.id).not_in(busy))
        .order_by(col(Delivery.due_at))
        .limit(1)
        .with_for_update(skip_locked=True, of=Delivery)
    )
    with backends.work() as work:
        if found := work.session.exec(due).first():
            found[0].due_at = now() + LEASE
        return found


def renew(backends: Backends, delivery: Delivery) -> None:
    with backends.work() as work:
        work.session.get_one(Delivery, delivery.id).due_at = now() + LEASE


def load_digest(backends: Backends, delivery: Delivery) -> Digest:
    if delivery.alert is None:
        return Digest(delivery.id, None, [], delivery.tries)
    with backends.work() as work:
        wanted, alert = set(delivery.findings), work.session.get_one(Alert, delivery.alert)
    features = [feature for feature in alert.features if feature["id"] in wanted]
    return Digest(delivery.id, alert.site, features, delivery.tries)


def record(backends: Backends, delivery_id: str, outcome: Outcome) -> None:
    """A test is tried once: whoever asked for it is waiting for the outcome."""
    with backends.work() as work:
        delivery = work.session.get_one(Delivery, delivery_id, with_for_update=True)
        pause_s = min(work.settings.retry_s * 2 ** min(delivery.tries, 20), LONGEST_PAUSE_S)
        delivery.tries += 1
        delivery.due_at = now() + datetime.timedelta(seconds=pause_s)
        entry = {"at": now().isoformat(), "outcome": outcome.words}
        delivery.log = [*delivery.log, entry][-LOGGED_TRIES:]
        patience = datetime.timedelta(hours=work.settings.webhook_patience_h)
        ended = work.session.get_one(Subscription, delivery.subscription).ended_at
        is_hopeless = ended or delivery.alert is None or now() - delivery.created_at > patience
        if outcome.arrived:
            delivery.state = "delivered"
        elif delivery.state == "pending" and is_hopeless:
            delivery.state = "abandoned"
