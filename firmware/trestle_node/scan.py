"""How hard the radio listens. In a busy room it listens less, so that weighing never starves.

Each tick grants some credit, and each packet spends it. When it runs out the packets are halved:
first by no longer asking for scan responses, then by listening for half of the time, and so on.
Ticks that come late grant no more, so a board that is short of time sheds sooner.
"""

import bluetooth
from micropython import const

from .health import Health

TICK_MS = 250
_INTERVAL_US = const(30_000)
_SHORTEST_WINDOW_US = const(2500)  # that Bluetooth allows
_MOST_HALVINGS = const(7)
_SAVED_TICKS = const(2)
_CALM_TICKS = const(12)
_DEAF_TICKS = const(120)
# A GoDice may give its name only in a response, so even in a busy room we ask now and then.
_ASK_EVERY_MS = const(4000)
_ASK_FOR_MS = const(750)
_CROWDED_PERCENT = const(40)  # under this, one roll in ten that shows the same face again is missed


class Scan:
    def __init__(
        self, ble: bluetooth.BLE, percent: int, packets_per_s: int, health: Health
    ) -> None:
        self.running = False
        self._grant = packets_per_s * TICK_MS // 1000
        self.credit = self._credit_before = _SAVED_TICKS * self._grant
        self._ble = ble
        self._most_percent = percent
        self._health = health
        self._halvings = 0
        self._asks = self._should_ask = True
        self._started_halvings = 0
        self._calm_ticks = self._calm_spent = self._silent_ticks = 0

    def percent(self) -> int:
        """The share of the time for which it listens, between its spells of asking."""
        return max(1, self._most_percent >> max(0, self._halvings - 1))

    def tick(self, now_ms: int, response_wanted: bool) -> None:
        spent = self._credit_before - self.credit
        self.credit = self._credit_before = min(
            self.credit + self._grant, _SAVED_TICKS * self._grant
        )
        self._silent_ticks = 0 if spent else self._silent_ticks + 1
        self._calm_ticks += 1
        self._calm_spent += spent
        if self._calm_ticks >= _CALM_TICKS:
            # Only if twice as much would fit with room to spare.
            if self._halvings and 5 * self._calm_spent < 2 * _CALM_TICKS * self._grant:
                self._halvings -= 1
            self._calm_ticks = self._calm_spent = 0
        self._should_ask = (
            not self._halvings or response_wanted or now_ms % _ASK_EVERY_MS < _ASK_FOR_MS
        )
        if self.running and self._halvings > 1 and self.percent() < _CROWDED_PERCENT:
            text = "Bluetooth is so busy here that the node may miss a roll. Weighing is safe."
            self._health.report("scan", "radio_crowded", text)
        else:
            self._health.clear("scan")

    def is_due(self) -> bool:
        """Whether it must be started, or started afresh."""
        changed = self._asks != self._should_ask or self._halvings != self._started_halvings
        return not self.running or changed or self._silent_ticks >= _DEAF_TICKS

    def start(self) -> None:
        self._asks, self._started_halvings = self._should_ask, self._halvings
        halvings = self._halvings if self._asks else max(0, self._halvings - 1)
        window_us = _INTERVAL_US * self._most_percent // 100 >> halvings
        interval_us = max(_INTERVAL_US, _INTERVAL_US * _SHORTEST_WINDOW_US // max(window_us, 20))
        self._ble.gap_scan(None)  # type: ignore[arg-type]
        self._ble.gap_scan(0, interval_us, max(window_us, _SHORTEST_WINDOW_US), self._asks)
        self.running = True
        self._silent_ticks = 0

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._ble.gap_scan(None)  # type: ignore[arg-type]

    def shed(self) -> None:
        """Called by the interrupt handler, because a flood may let no task run."""
        self.credit = self._credit_before = self._grant
        self._calm_ticks = self._calm_spent = 0
        if self.running and self._halvings < _MOST_HALVINGS:
            self._halvings += 1
            self._health.count("scan_cuts")
            self.start()
