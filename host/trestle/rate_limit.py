"""How much one sender may say."""

from dataclasses import dataclass


@dataclass
class TokenBucket:
    per_s: float
    burst: float
    _spent: float = 0.0
    _at_s: float = 0.0

    def spend(self, now_s: float) -> bool:
        earned = max(now_s - self._at_s, 0) * self.per_s
        self._spent, self._at_s = max(self._spent - earned, 0), now_s
        allowed = self._spent + 1 <= self.burst
        self._spent += allowed
        return allowed
