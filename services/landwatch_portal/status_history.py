"""How many of a site's findings had each status, day by day."""

import datetime
from collections import Counter, defaultdict

from sqlalchemy import text
from sqlmodel import Session

from landwatch_contracts.enums import Status

# Each row is a number of findings that went from one status to another on one day. When a finding
# that was resolved and then grew was reopened is not recorded, so it counts as open all along.
CHANGES = text("""
    WITH events AS (
        SELECT r.finding, r.created_at AS at,
               CASE WHEN r.number = f.reopened_after THEN 'open' ELSE r.status END AS status
        FROM reviews r JOIN findings f ON f.id = r.finding
        WHERE f.site = :site AND (f.withdrawn_at IS NULL OR r.created_at < f.withdrawn_at)
        UNION ALL
        SELECT id, withdrawn_at, 'withdrawn' FROM findings
        WHERE site = :site AND withdrawn_at IS NOT NULL
    ), changes AS (
        SELECT at, lag(status, 1, 'open') OVER (PARTITION BY finding ORDER BY at) AS was, status
        FROM events
    )
    SELECT (at AT TIME ZONE 'UTC')::date, was, status, count(*) FROM changes GROUP BY 1, 2, 3
    UNION ALL
    SELECT (created_at AT TIME ZONE 'UTC')::date, NULL, 'open', count(*) FROM findings
    WHERE site = :site GROUP BY 1
""")


def statuses_by_day(session: Session, site: str) -> dict[datetime.date, dict[Status, int]]:
    gains: dict[datetime.date, Counter[str]] = defaultdict(Counter)
    for day, was, status, count in session.execute(CHANGES, {"site": site}):
        gains[day][was] -= count
        gains[day][status] += count
    running: Counter[str] = Counter()
    days = {}
    for day in sorted(gains):
        running.update(gains[day])
        days[day] = {status: running[status] for status in Status}
    return days
