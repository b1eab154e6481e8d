"""Keeps what the audit says of each entry. The authority's own register is never altered."""

from sqlalchemy import delete
from sqlmodel import col

from landwatch_analysis.results import RegisterAudit
from landwatch_ledger_audit.bulk import plain_rows, postgis_texts, upsert_rows
from landwatch_platform import keys
from landwatch_platform.frames import put_frame
from landwatch_platform.tables.ledger_audit import RegisterEntry
from landwatch_platform.work import Work


def store_register(work: Work, site: str, audit_id: str, register: RegisterAudit | None) -> None:
    work.session.execute(delete(RegisterEntry).where(col(RegisterEntry.site) == site))
    if register is None:
        return
    put_frame(work.store, keys.register_entries(audit_id), register.entries)
    put_frame(work.store, keys.corrected_register(audit_id), register.corrected)
    entries = register.entries.assign(site=site)
    shapes = postgis_texts(entries)
    rows = [row | {"geometry": s} for row, s in zip(plain_rows(entries), shapes, strict=True)]
    upsert_rows(work, RegisterEntry, rows)
