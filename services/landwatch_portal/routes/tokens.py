"""Tokens. Only their hashes are kept."""

from fastapi import APIRouter
from sqlmodel import col, select

from landwatch_contracts.ids import content_id
from landwatch_contracts.resources import NewToken, TokenInfo
from landwatch_platform.errors import NotFoundError
from landwatch_platform.tables.columns import now
from landwatch_platform.tables.portal import Token
from landwatch_platform.tokens import hash_token, new_token
from landwatch_portal.access import AdminOfAll
from landwatch_portal.dependencies import Committed

router = APIRouter(prefix="/api/tokens", tags=["tokens"])


@router.post("", status_code=201)
def make_token(_: AdminOfAll, wanted: NewToken, work: Committed) -> TokenInfo:
    sha256 = hash_token(token := new_token())
    work.session.add(row := Token(id=content_id(sha256), sha256=sha256, **wanted.model_dump()))
    return TokenInfo(**row.model_dump(), token=token)


@router.get("")
def list_tokens(_: AdminOfAll, work: Committed) -> list[TokenInfo]:
    valid = select(Token).where(col(Token.revoked_at).is_(None)).order_by(col(Token.created_at))
    return [TokenInfo(**row.model_dump()) for row in work.session.exec(valid)]


@router.delete("/{token}", status_code=204)
def revoke_token(_: AdminOfAll, token: str, work: Committed) -> None:
    """By its id."""
    if (row := work.session.get(Token, token)) is None:
        raise NotFoundError(f"There is no token with the id {token}.")
    row.revoked_at = row.revoked_at or now()
