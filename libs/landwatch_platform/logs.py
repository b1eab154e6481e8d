"""Logs as one JSON object a line, each with the ids of the message in hand."""

import datetime
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from landwatch_platform.tracing import current_ids

_ids: ContextVar[Mapping[str, str]] = ContextVar("ids")


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.datetime.fromtimestamp(record.created, datetime.UTC).isoformat(),
            "level": record.levelname.lower(),
            "service": self._service,
            "text": record.getMessage(),
            **current_ids(),
            **_ids.get({}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False)


def log_as_json(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("landwatch").setLevel(logging.INFO)
    logging.captureWarnings(True)


@contextmanager
def logging_ids(**ids: str) -> Iterator[None]:
    token = _ids.set(ids)
    try:
        yield
    finally:
        _ids.reset(token)


log = logging.getLogger("landwatch")
