"""Mapping a node's clock to the host's."""

from collections import deque

from trestle.protocol.messages import TOKEN_PERIOD_MS, Heartbeat

WINDOW_HEARTBEATS = 30
# Samples need even spacing more than exact time, so small corrections are spread out.
SLEW_S_PER_HEARTBEAT = 0.001
STEP_ABOVE_S = 0.5


def token_at(now_s: float) -> int:
    """The token is the host's own time, so a round trip needs no memory and survives a restart."""
    return int(now_s * 1000) % TOKEN_PERIOD_MS


class NodeClock:
    """Nothing arrives before it was sent, so each heartbeat bounds the offset from both sides."""

    def __init__(self, offset_s: float) -> None:
        self.offset_s = offset_s  # the host's clock minus the node's
        self._unslewed_s = offset_s
        self._at_most: deque[float] = deque(maxlen=WINDOW_HEARTBEATS)
        self._at_least: deque[float] = deque(maxlen=WINDOW_HEARTBEATS)

    def event_time_s(self, t_ms: int) -> float:
        return t_ms / 1000 + self._unslewed_s

    def sample_time_s(self, t_ms: int) -> float:
        return t_ms / 1000 + self.offset_s

    def hear(self, heartbeat: Heartbeat, now_s: float) -> None:
        at_most = now_s - heartbeat.t_ms / 1000
        at_least = float("-inf")
        if heartbeat.token is not None and heartbeat.token_t_ms is not None:
            sent_s = now_s - (token_at(now_s) - heartbeat.token + 1) % TOKEN_PERIOD_MS / 1000
            at_least = sent_s - heartbeat.token_t_ms / 1000 - 0.001  # the node rounds down
        self._at_most.append(at_most)
        self._at_least.append(min(at_least, at_most))
        while max(self._at_least) > min(self._at_most):  # a clock has drifted or been set
            self._at_most.popleft()
            self._at_least.popleft()
        # Move only as far as the bounds demand, so a heartbeat that was held up changes nothing.
        self._unslewed_s = min(max(self._unslewed_s, *self._at_least), *self._at_most)
        error_s = self._unslewed_s - self.offset_s
        if abs(error_s) <= STEP_ABOVE_S:
            error_s = max(-SLEW_S_PER_HEARTBEAT, min(error_s, SLEW_S_PER_HEARTBEAT))
        self.offset_s += error_s
