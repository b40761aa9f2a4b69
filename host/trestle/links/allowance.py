"""How much one node may say."""

# A node sends about 11 a second, and a few hundred at once after an outage.
MESSAGES_PER_S = 100
BURST = 500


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
