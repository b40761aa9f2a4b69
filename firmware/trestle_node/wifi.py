"""Joins the Wi-Fi network, and joins it again whenever it is lost."""

import network

from .health import Health
from .pins import Board

_JOIN_MS = 15_000
_RETRY_MS = 2000


class Wifi:
    def __init__(self, settings: tuple[str, str, str], board: Board, health: Health) -> None:
        self.connected = False
        self._name, self._password, self._country = settings
        self._board = board
        self._health = health
        self._station: network.WLAN | None = None
        self._tried_ms = -_JOIN_MS

    def tick(self, now_ms: int) -> None:
        try:
            self._keep_joined(self._station or self._start(), now_ms)
        except (OSError, RuntimeError) as error:
            self.connected = False
            self._health.report("wifi", "no_wifi", f"The Wi-Fi radio failed: {error}.")

    def rssi(self) -> int | None:
        try:
            return int(self._station.status("rssi")) if self._station and self.connected else None
        except OSError:  # an ESP32 that has just lost the network
            return None

    def _start(self) -> network.WLAN:
        if self._country:
            network.country(self._country)
        station = network.WLAN(network.WLAN.IF_STA)
        station.active(True)
        if not self._board.wifi_must_doze:
            station.config(pm=network.WLAN.PM_NONE)  # dozing delays the host's answers
        self._station = station
        return station

    def _keep_joined(self, station: network.WLAN, now_ms: int) -> None:
        self.connected = station.isconnected()
        if self.connected:
            self._health.clear("wifi")
            return
        status = station.status()
        if status == network.STAT_WRONG_PASSWORD:
            text = f'The Wi-Fi network "{self._name}" refused the password.'
            self._health.report("wifi", "wifi_password", text)
        elif "wifi" not in self._health.problems:
            text = f'The node has not joined the 2.4 GHz Wi-Fi network "{self._name}".'
            self._health.report("wifi", "no_wifi", text)
        # A Pico gives up with a negative status. An ESP32 keeps trying by itself.
        if now_ms - self._tried_ms >= (_RETRY_MS if status < 0 else _JOIN_MS):
            self._tried_ms = now_ms
            self._health.count("wifi_joins")
            if status != network.STAT_IDLE:
                station.disconnect()  # an ESP32 refuses to connect while it is connecting
            station.connect(self._name, self._password or None)
