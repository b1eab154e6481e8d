"""The schema's history. Add to it with `python -m landwatch_platform.migrations "what changed"`."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine, func, select

MIGRATION_LOCK = 0x4C414E44


def configure(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        upgrade(connection, "head")


def upgrade(connection: Connection, revision: str) -> None:
    command.upgrade(configure(connection), revision)
