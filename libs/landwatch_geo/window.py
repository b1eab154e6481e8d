"""Rectangles of whole pixels on a site's grid."""

from typing import NamedTuple


class Window(NamedTuple):
    """Columns grow to the east and rows to the south. `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def grown(self, margin_px: int) -> "Window":
        left, top, right, bottom = self
        return Window(left - margin_px, top - margin_px, right + margin_px, bottom + margin_px)

    def overlap(self, other: "Window") -> "Window | None":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Window(left, top, right, bottom) if left < right and top < bottom else None

    def within(self, outer: "Window") -> tuple[slice, slice]:
        """The rows and columns that this window takes up in an array that covers `outer`."""
        return (
            slice(self.top - outer.top, self.bottom - outer.top),
            slice(self.left - outer.left, self.right - outer.left),
        )
