"""How much one node may say."""

# A node sends about 11 a second, and up to 220 a second while it empties a full buffer.
MESSAGES_PER_S = 100
BURST = 1_000


class Allowance:
    def __init__(self, now_s: float) -> None:
        self._left = float(BURST)
        self._topped_up_s = now_s

    def spend(self, now_s: float) -> bool:
        earned = max(now_s - self._topped_up_s, 0) * MESSAGES_PER_S
        self._left, self._topped_up_s = min(self._left + earned, BURST), now_s
        if self._left < 1:
            return False
        self._left -= 1
        return True
