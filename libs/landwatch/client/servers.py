"""Backup and restore are the only commands that go to the servers, and not through the portal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from landwatch.client.connection import running_home
from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_platform.errors import is_outage
from landwatch_platform.settings import Settings


def server_settings() -> Settings:
    if os.environ.get("LANDWATCH_DATABASE_URL"):
        return Settings.from_environment()
    if os.environ.get("LANDWATCH_URL"):
        raise InputError(
            "LANDWATCH_URL names a cluster, whose servers this command cannot reach. Run it there, "
            "with the services' LANDWATCH_* variables."
        )
    fields: dict[str, Any] = running_home().settings()
    return Settings(**fields)


@contextmanager
def told_plainly() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_outage(error):
            raise
        raise LandwatchError(
            f"{error}\nNothing was lost. Put that right, and try again."
        ) from error
