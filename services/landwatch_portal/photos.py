"""The kinds of photo that can be attached: those that a browser shows and cannot run."""

import re

from landwatch_contracts.errors import InputError

MEDIA_TYPES = {".jpg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}
SIGNATURES = {".jpg": rb"\xff\xd8\xff", ".png": rb"\x89PNG\r\n\x1a\n", ".webp": rb"RIFF....WEBP"}


def suffix_of(name: str, data: bytes) -> str:
    """By its content. The portal never decodes it."""
    for suffix, signature in SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return suffix
    raise InputError(f"{name} is not a JPEG, PNG or WebP picture. Save it as one of those.")
