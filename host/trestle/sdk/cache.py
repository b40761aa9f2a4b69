"""Keeping what has been drawn until what it shows has changed."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock, RLock
from typing import Any, TypeVar

# Fifty tables of six have about 120 regions, pages and roads each.
_KEPT = 8192

Drawn = TypeVar("Drawn")

_slots: OrderedDict[Hashable, tuple[RLock, list[Any]]] = OrderedDict()  # the longest unused first
_slots_lock = Lock()


def remembered(key: Hashable, shown: object, draw: Callable[[], Drawn]) -> Drawn:
    """The newest result for `key`, drawn again only if `shown`, all that it depends on, differs."""
    with _slots_lock:
        if slot := _slots.get(key):
            _slots.move_to_end(key)
        else:
            slot = _slots[key] = RLock(), []
            if len(_slots) > _KEPT:
                _slots.popitem(last=False)
    lock, kept = slot
    with lock:  # so that a second viewer waits for the first one's result
        if kept[:1] != [shown]:
            kept[:] = shown, draw()
        drawn: Drawn = kept[1]
    return drawn


def forget(game_id: str) -> None:
    """Let go of all whose key begins with it."""
    with _slots_lock:
        for key in [key for key in _slots if isinstance(key, tuple) and key[:1] == (game_id,)]:
            del _slots[key]
