"""Keeping each region's markup until what it shows has changed."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from markupsafe import Markup

# Fifty tables of six have 61 regions each. A region keeps only its newest markup.
_REGIONS_KEPT = 3200


def remembered(region: Hashable, shown: object, draw: Callable[[], Markup]) -> Markup:
    """`shown` is all that `draw` depends on. It is compared, so it need not be hashable."""
    slot = _slot(region)
    kept = slot[0]
    if kept is None or kept[0] != shown:
        kept = slot[0] = (shown, draw())
    return kept[1]


@lru_cache(maxsize=_REGIONS_KEPT)
def _slot(region: Hashable) -> list[tuple[object, Markup] | None]:
    return [None]
