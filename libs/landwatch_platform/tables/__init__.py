"""The tables in PostGIS. Each module is named after the one service that writes its tables.

Any service may read any table. Those of `bus` are written by the platform, inside every service.
"""

from landwatch_platform.tables import (
    bus,
    change_detect,
    classify,
    ingest,
    ledger_audit,
    notifier,
    portal,
    preprocess,
    segment,
)
from landwatch_platform.tables.columns import Row

__all__ = [
    "OWNERS",
    "Row",
    "bus",
    "change_detect",
    "classify",
    "ingest",
    "ledger_audit",
    "notifier",
    "portal",
    "preprocess",
    "segment",
]

OWNERS = {
    str(table.__tablename__): table.__module__.rpartition(".")[2].replace("_", "-")
    for table in Row.__subclasses__()
}
