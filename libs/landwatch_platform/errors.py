"""The conditions that say nothing against the message in hand, and so cost it no try."""

import errno

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from landwatch_contracts.errors import LandwatchError


class OutageError(LandwatchError):
    """A server does not answer."""


class NotYetError(Exception):
    """Something else must happen first. The message comes back after `delay_s`."""

    def __init__(self, delay_s: float) -> None:
        self.delay_s = delay_s


class NotFoundError(LandwatchError):
    """No such site, survey, finding or the like."""


PASSING_SQL_STATES = ("08", "25006", "40", "53", "57")
"""Connection lost, read-only during a failover, deadlock, out of resources, shutting down."""


def is_outage(error: BaseException) -> bool:
    if isinstance(error, DBAPIError):
        state = getattr(error.orig, "sqlstate", None)
        if state is None:
            return error.connection_invalidated or isinstance(error, OperationalError)
        return bool(state.startswith(PASSING_SQL_STATES))
    if isinstance(error, OutageError | PoolTimeoutError):
        return True
    return isinstance(error, OSError) and error.errno == errno.ENOSPC
