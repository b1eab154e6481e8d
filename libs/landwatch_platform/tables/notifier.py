"""The log of alerts sent, and the queue of those still to send."""

import datetime

from sqlalchemy import Index, text
from sqlmodel import Field

from landwatch_platform.tables.columns import Row, document, moment, texts, traceparent


class Delivery(Row, table=True):
    __tablename__ = "deliveries"
    __table_args__ = (
        Index("ix_deliveries_pending", "due_at", postgresql_where=text("state = 'pending'")),
    )
    id: str = Field(primary_key=True)
    """Also the `webhook-id`, the same on every try."""
    alert: str | None = Field(default=None, foreign_key="alerts.id")
    """None for a test."""
    subscription: str = Field(foreign_key="subscriptions.id", index=True)
    findings: list[str] = texts()
    state: str = "pending"
    tries: int = 0
    log: list[dict[str, str]] = document()
    created_at: datetime.datetime = moment()
    due_at: datetime.datetime = moment()
    trace: str | None = traceparent()
