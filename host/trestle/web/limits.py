"""How much one client may ask for."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address
from threading import Lock

from trestle.rate_limit import TokenBucket

MAX_BODY_BYTES = 64_000  # an imported game has its own, larger limit
MAX_PHOTO_BYTES = 16_000_000
PHOTOS_WAITING = 8  # each holds one of the threads that are left for taps
MAX_STREAMS = 450
_ADDRESSES_REMEMBERED = 4096


@dataclass(frozen=True)
class Limits:
    streams: int = MAX_STREAMS  # each holds one of the server's threads
    streams_per_address: int = 24
    requests_per_s: float = 30
    request_burst: int = 300  # a page with fifty pictures, opened several times over


def is_local(address: str) -> bool:
    """The host's own machine has no per-address limits: a proxy there speaks for many phones."""
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


class RateLimiter:
    """A bucket of requests for each address, which refills at a steady rate."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._clock = clock
        self._lock = Lock()
        self._buckets: OrderedDict[str, TokenBucket] = OrderedDict()

    def allows(self, address: str) -> bool:
        if is_local(address):
            return True
        with self._lock:
            fresh = TokenBucket(self._limits.requests_per_s, self._limits.request_burst)
            bucket = self._buckets[address] = self._buckets.pop(address, fresh)
            if len(self._buckets) > _ADDRESSES_REMEMBERED:
                self._buckets.popitem(last=False)
            return bucket.spend(self._clock())
