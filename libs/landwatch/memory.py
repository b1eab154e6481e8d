"""Gives freed memory back between stages."""

import ctypes
import platform


def release_memory() -> None:
    """glibc keeps what each thread has freed, so a stage's peak would add to the next one's."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
