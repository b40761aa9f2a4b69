"""Chance that every replay and every release repeats, which `random` does not promise."""

from hashlib import sha256

LOTS = 2**48
SEEDS = 2**28  # of short dice codes


def lot(*keys: object) -> int:
    return int.from_bytes(sha256(" ".join(map(str, keys)).encode()).digest()[:6])
