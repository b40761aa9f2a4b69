"""Asks the local network where the host has gone, and believes only one who knows the password."""

import json
import os
import socket
from binascii import hexlify
from hashlib import sha256

from micropython import const

from .health import Health

_ASK_MS = const(2000)
_ANSWER_BYTES = const(256)
_ANSWERS_A_TURN = const(4)  # all that a Pico queues


def sign(password: bytes, text: bytes) -> str:
    """HMAC-SHA256, which MicroPython lacks."""
    key = sha256(password).digest() if len(password) > 64 else password
    key += bytes(64 - len(key))
    for pad in (0x36, 0x5C):
        text = sha256(bytes([byte ^ pad for byte in key]) + text).digest()
    return hexlify(text).decode()


def _everyone(address: str, netmask: str) -> str:
    parts = zip(address.split("."), netmask.split("."))
    return ".".join([str(int(part) | 255 - int(mask)) for part, mask in parts])


class Search:
    """One search, with a nonce of its own so that no earlier answer can be played back."""

    def __init__(self, device: str, port: int, password: str, health: Health) -> None:
        self._device = device
        self._port = port
        self._password = password.encode()
        self._health = health
        self._nonce = hexlify(os.urandom(16)).decode()
        self._ask_ms = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self._socket.close()

    def poll(self, now_ms: int, address: str, netmask: str) -> str | None:
        """The host's address, once it has answered."""
        try:
            if now_ms >= self._ask_ms:
                self._ask_ms = now_ms + _ASK_MS
                question = f'{{"v":1,"device":"{self._device}","nonce":"{self._nonce}"}}'
                everyone = socket.getaddrinfo(_everyone(address, netmask), self._port)[0][-1]
                self._socket.sendto(question.encode(), everyone)
            for _ in range(_ANSWERS_A_TURN):
                host = self._host_in(self._socket.recv(_ANSWER_BYTES))
                if host:
                    return host
                self._health.count("false_hosts")
        except OSError:  # mostly, nothing has come
            pass
        return None

    def _host_in(self, answer: bytes) -> str | None:
        try:
            fields = json.loads(answer)
            host = fields["host"]
            # The address is signed too, or anyone could pass off the host's answer as their own.
            text = f"trestle-host {self._device} {self._nonce} {host} {self._port}"
            return str(host) if fields["proof"] == sign(self._password, text.encode()) else None
        except (ValueError, RuntimeError, KeyError, TypeError):
            return None
