"""Blocks whose land cover is in the bucket."""

from sqlmodel import Field

from landwatch_platform.tables.columns import Row


class SegmentedBlock(Row, table=True):
    __tablename__ = "segmented_blocks"
    mapping: str = Field(primary_key=True, foreign_key="mappings.id")
    block: str = Field(primary_key=True)
    seconds: float
