"""Users and their logins, field notes, and doubted tiles."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    op.create_table(
        "users",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("password_hash", sa.String()),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("sites", sa.ARRAY(sa.Text())),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
    op.create_table(
        "logins",
        sa.Column("sha256", sa.String(), primary_key=True),
        sa.Column("user", sa.String(), sa.ForeignKey("users.id"), index=True),
        sa.Column("token", sa.String(), sa.ForeignKey("tokens.id")),
        sa.Column("is_link", sa.Boolean(), nullable=False),
        sa.Column("expires_at", moment, nullable=False),
    )
    op.create_table(
        "login_attempts",
        sa.Column("number", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("name_sha256", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
    op.create_table(
        "notes",
        sa.Column("number", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("finding", sa.String(), sa.ForeignKey("findings.id"), nullable=False, index=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("photos", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
    op.create_table(
        "doubts",
        sa.Column("number", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("site", sa.String(), nullable=False, index=True),
        sa.Column("batch", sa.String(), nullable=False),
        sa.Column("tile", sa.String(), nullable=False),
        sa.Column("disagreement", sa.Float(), nullable=False),
        sa.Column("picture", sa.LargeBinary(), nullable=False),
        sa.Column("dropped", sa.Boolean()),
        sa.Column("author", sa.String()),
        sa.Column("decided_at", moment),
    )
    op.add_column("reviews", sa.Column("grounds", sa.String()))
    op.add_column(
        "audits", sa.Column("judged_at", moment, nullable=False, server_default=sa.func.now())
    )
