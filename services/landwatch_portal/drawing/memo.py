"""Keeps what is costly to load. A map asks for many tiles at once, and one of them loads it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Entry(Generic[T]):
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: T | None = None
    weight: int = 0


class Memo(Generic[T]):
    """Drops the values used longest ago once their weights pass `limit`. Keys name content."""

    def __init__(self, limit: int, weigh: Callable[[T], int] = lambda _: 1) -> None:
        self._limit, self._weigh, self._weight = limit, weigh, 0
        self._entries: OrderedDict[Hashable, _Entry[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], T]) -> T:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
        with entry.lock:
            if entry.value is None:
                entry.value = load()
                self._admit(key, entry, self._weigh(entry.value))
            return entry.value

    def _admit(self, key: Hashable, entry: _Entry[T], weight: int) -> None:
        with self._lock:
            if self._entries.get(key) is entry:
                entry.weight = weight
                self._weight += weight
            while self._weight > self._limit and len(self._entries) > 1:
                self._weight -= self._entries.popitem(last=False)[1].weight
