"""Blocks whose footprints are in the bucket."""

from sqlmodel import Field

from landwatch_platform.tables.columns import Row


class ClassifiedBlock(Row, table=True):
    __tablename__ = "classified_blocks"
    mapping: str = Field(primary_key=True, foreign_key="mappings.id")
    block: str = Field(primary_key=True)
    seconds: float


class Tally(Row, table=True):
    """How many rows a mapping has above. Its lock lets exactly one worker complete the count."""

    __tablename__ = "tallies"
    mapping: str = Field(primary_key=True, foreign_key="mappings.id")
    blocks: int
