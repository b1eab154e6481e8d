"""Bearer tokens. They are long and random, so one SHA-256 keeps them safe at rest."""

import hashlib
import secrets


def new_token() -> str:
    return f"lw_{secrets.token_urlsafe(32)}"


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
