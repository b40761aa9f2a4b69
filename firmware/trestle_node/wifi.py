"""Joins the Wi-Fi network, and joins it again whenever it is lost."""

import network
from micropython import const

from .health import Health

_JOIN_MS = const(15_000)
_RETRY_MS = const(2000)
_PICO_NO_ADDRESS = const(2)
# An ESP32 calls only two of its reasons a wrong password. These, the handshake's, are the usual.
_ESP32_HANDSHAKE_TIMEOUTS = (15, 204)


class Wifi:
    def __init__(self, settings: tuple[str, str, str], esp32: bool, health: Health) -> None:
        self.connected = False
        self.address = self.netmask = ""  # while it is connected
        self._name, self._password, self._country = settings
        self._esp32 = esp32
        self._health = health
        self._station: network.WLAN | None = None
        self._tried_ms = -_JOIN_MS
        self._tries_once = True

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
        if self._country:  # an ESP32 ignores it, and follows the router
            network.country(self._country)
        station = network.WLAN(network.WLAN.IF_STA)
        station.active(True)
        if not self._esp32:  # which must doze, to leave its radio free for Bluetooth
            station.config(pm=network.WLAN.PM_NONE)  # dozing delays the host's answers
        self._station = station
        return station

    def _keep_joined(self, station: network.WLAN, now_ms: int) -> None:
        self.connected = station.isconnected()
        if self.connected:
            self.address, self.netmask = station.ifconfig()[:2]
            self._health.clear("wifi")
            return
        status = station.status()
        self._report(status)
        not_found = status == network.STAT_NO_AP_FOUND
        gave_up = status < 0 or (not_found and self._tries_once)
        if now_ms - self._tried_ms >= (_RETRY_MS if gave_up else _JOIN_MS):
            self._tried_ms = now_ms
            self._health.count("wifi_joins")
            if status != network.STAT_IDLE:
                station.disconnect()  # an ESP32 refuses to connect while it is connecting
            if self._esp32:
                # While it retries by itself it only says "connecting", whatever went wrong.
                self._tries_once = not not_found
                station.config(reconnects=0 if self._tries_once else -1)
            station.connect(self._name, self._password or None)

    def _report(self, status: int) -> None:
        if status == network.STAT_WRONG_PASSWORD or status in _ESP32_HANDSHAKE_TIMEOUTS:
            text = f'The Wi-Fi network "{self._name}" refused the password.'
            self._health.report("wifi", "wifi_password", text)
        elif status == _PICO_NO_ADDRESS and not self._esp32:
            text = f'The Wi-Fi network "{self._name}" has given the node no address.'
            self._health.report("wifi", "wifi_address", text)
        elif "wifi" not in self._health.problems:
            text = f'The node has not joined the 2.4 GHz Wi-Fi network "{self._name}".'
            self._health.report("wifi", "no_wifi", text)
