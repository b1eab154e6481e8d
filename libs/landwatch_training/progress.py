"""How long work tells of its progress."""

from collections.abc import Callable

OnProgress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done, and the steps in all."""


def silent(task: str, done: int, total: int) -> None:
    pass


def tracked(on_progress: OnProgress, task: str) -> Callable[[float], None]:
    """A function of the share of `task` that is done."""
    on_progress(task, 0, 1000)
    return lambda share: on_progress(task, int(share * 1000), 1000)
