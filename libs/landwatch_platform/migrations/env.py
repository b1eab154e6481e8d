"""Alembic's entry point."""

from typing import Any, Literal

from alembic import context
from geoalchemy2 import Geometry
from sqlmodel import AutoString

from landwatch_platform.tables import OWNERS, Row


def is_ours(name: str | None, kind: str, _: object) -> bool:
    return kind != "table" or name in OWNERS


def render(kind: str, item: Any, autogen: Any) -> str | Literal[False]:
    if isinstance(item, AutoString):
        return "sa.String()"
    if isinstance(item, Geometry):
        autogen.imports.add("from geoalchemy2 import Geometry")
        return f"Geometry(srid={item.srid}, spatial_index=False)"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    include_name=is_ours,
    render_item=render,
)
with context.begin_transaction():
    context.run_migrations()
