"""Which migration the code expects and which the database has, without importing Alembic."""

from pathlib import Path

from sqlalchemy import Connection, text


def own_revision() -> str:
    versions = Path(__file__).parent.glob("migrations/versions/[0-9]*.py")
    return max(path.name[:4] for path in versions)


def stored_revision(connection: Connection) -> str:
    return str(connection.scalar(text("SELECT version_num FROM alembic_version")))
