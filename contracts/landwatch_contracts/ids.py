"""Ids that come from content, so that doing a thing twice names the same result."""

import hashlib
import json
from pathlib import Path


def content_id(*parts: object) -> str:
    """20 hexadecimal digits that depend only on the parts, which are JSON values or dates."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
