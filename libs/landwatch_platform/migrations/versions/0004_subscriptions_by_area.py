"""Subscriptions by area, with names and test messages."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("subscriptions", sa.Column("name", sa.String()))
    op.add_column("subscriptions", sa.Column("area", postgresql.JSONB()))
    op.add_column("subscriptions", sa.Column("tested_at", sa.DateTime(timezone=True)))
    op.alter_column("deliveries", "alert", nullable=True)
