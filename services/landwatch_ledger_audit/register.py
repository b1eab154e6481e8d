"""Keeps what the audit says of each entry. The authority's own register is never altered."""

import datetime

from sqlalchemy import delete
from sqlmodel import col

from landwatch_analysis.results import RegisterAudit
from landwatch_platform import keys
from landwatch_platform.frames import put_frame
from landwatch_platform.stored_findings import for_postgis, plain_rows
from landwatch_platform.tables.ledger_audit import RegisterEntry
from landwatch_platform.work import Work


def store_register(work: Work, site: str, audit_id: str, register: RegisterAudit | None) -> None:
    work.session.execute(delete(RegisterEntry).where(col(RegisterEntry.site) == site))
    if register is None:
        return
    put_frame(work.store, keys.register_entries(audit_id), register.entries)
    put_frame(work.store, keys.corrected_register(audit_id), register.corrected)
    entries = register.entries.to_crs(4326)
    rows = [
        RegisterEntry(
            site=site,
            register_id=entry["register_id"],
            result=str(entry["result"]),
            iou=entry["iou"],
            survey=entry["survey"],
            date=datetime.date.fromisoformat(str(entry["date"])[:10]) if entry["date"] else None,
            geometry=for_postgis(shape),
        )
        for entry, shape in zip(plain_rows(entries), entries.geometry, strict=True)
    ]
    work.upsert(rows)
