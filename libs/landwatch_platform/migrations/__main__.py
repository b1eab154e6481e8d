"""Drafts a migration from how the tables differ from the database at `LANDWATCH_DATABASE_URL`."""

import sys
from pathlib import Path

from alembic import command

from landwatch_platform.database import connect
from landwatch_platform.migrations import configure
from landwatch_platform.settings import Settings

number = len(list(Path(__file__).with_name("versions").glob("[0-9]*.py"))) + 1
with connect(Settings.from_environment(), "portal").begin() as connection:
    command.revision(configure(connection), sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
