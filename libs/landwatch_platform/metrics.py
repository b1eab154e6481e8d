"""Everything that Prometheus can read. The dashboard and the alert rules use these names."""

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, disable_created_metrics

from landwatch_contracts.enums import Verdict

__all__ = ["REGISTRY"]

disable_created_metrics()  # type: ignore[no-untyped-call]

OUTCOMES = ("handled", "put_off", "outage", "failed", "dead", "resent")
STAGE_BUCKETS_S = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800, 7200)

MESSAGES = Counter("landwatch_messages", "Tries, by how they ended.", ["consumer", "outcome"])
STAGE_TIME = Histogram(
    "landwatch_stage_seconds", "Time to handle a message.", ["consumer"], buckets=STAGE_BUCKETS_S
)
MAPPED = Counter("landwatch_mapped_square_meters", "Ground that was given its land cover.")
FINDINGS = Counter("landwatch_findings_raised", "Findings that were news.", ["verdict"])
for verdict in Verdict:
    FINDINGS.labels(verdict)
DELIVERIES = Counter("landwatch_deliveries", "Tries at sending an alert.", ["outcome"])
REQUEST_TIME = Histogram("landwatch_request_seconds", "The portal's time to answer.", ["status"])

CHECKS = Gauge("landwatch_check_passing", "1 while a readiness check passes.", ["check"])
SCRATCH_FREE = Gauge("landwatch_scratch_free_bytes", "Room left for scratch files.")

# These describe the whole system. The portal reports them, as it runs even when no worker does.
QUEUE = Gauge("landwatch_queue_messages", "Waiting, or in hand.", ["consumer", "state"])
QUEUE_LAG = Gauge("landwatch_queue_lag_seconds", "Age of the oldest message.", ["consumer"])
DEAD_LETTERS = Gauge("landwatch_dead_letters", "Messages that were given up on.", ["consumer"])
OUTBOX = Gauge("landwatch_outbox_messages", "Committed, and not yet on the bus.")
DELIVERY_LAG = Gauge("landwatch_delivery_lag_seconds", "Age of the oldest alert still to send.")
