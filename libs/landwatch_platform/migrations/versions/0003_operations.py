"""Messages until they are handled, traces, and the window of blocks."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "unhandled",
        sa.Column("consumer", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.Column("trace", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("consumer", "id"),
    )
    op.add_column("outbox", sa.Column("trace", sa.String(), nullable=True))
    op.add_column("deliveries", sa.Column("trace", sa.String(), nullable=True))
    op.add_column("mappings", sa.Column("blocks_in_flight", sa.Integer(), nullable=True))
    op.add_column(
        "dead_letters",
        sa.Column("discarded", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
