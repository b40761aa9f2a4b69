"""Keeping what has been drawn until what it shows has changed."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import RLock
from typing import Any, TypeVar

# Fifty tables of six have about 80 regions and pages each.
_KEPT = 4096

Drawn = TypeVar("Drawn")


def remembered(key: Hashable, shown: object, draw: Callable[[], Drawn]) -> Drawn:
    """The newest result for `key`, drawn again only if `shown`, all that it depends on, differs."""
    lock, kept = _slot(key)
    with lock:  # so that a second viewer waits for the first one's result
        if kept[:1] != [shown]:
            kept[:] = shown, draw()
        drawn: Drawn = kept[1]
    return drawn


@lru_cache(maxsize=_KEPT)
def _slot(key: Hashable) -> tuple[RLock, list[Any]]:
    return RLock(), []
