"""The connection to PostGIS, and its schema."""

from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.sql.dml import UpdateBase

from landwatch_platform.settings import Settings
from landwatch_platform.tables import OWNERS

KEEPALIVE = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 2"
"""A worker whose machine vanishes gives up its locks in 33 s, and not in two hours."""
PATIENCE = {
    "connect_timeout": 5,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}


def connect(settings: Settings, service: str) -> Engine:
    """An engine that refuses to write a table which `service` does not own."""
    url = make_url(settings.database_url.get_secret_value()).set(drivername="postgresql+psycopg")
    engine = create_engine(
        url,
        pool_pre_ping=True,
        max_overflow=-1,  # Lanes and request threads are bounded already.
        hide_parameters=True,
        connect_args={**PATIENCE, "application_name": f"landwatch {service}"},
    )

    @event.listens_for(engine, "connect")
    def let_go_if_lost(connection: Any, _: object) -> None:
        connection.execute(KEEPALIVE)
        connection.commit()

    @event.listens_for(engine, "before_execute")
    def check_owner(_: object, statement: Any, *__: object) -> None:
        if isinstance(statement, UpdateBase):
            table = getattr(statement.table, "name", "")
            if OWNERS.get(table, "bus") not in (service, "bus"):
                raise PermissionError(f"Only {OWNERS[table]} writes {table}, not {service}.")

    return engine
