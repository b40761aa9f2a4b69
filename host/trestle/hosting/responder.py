"""Tells a node that has lost the host where it is now. It speaks only when it is asked."""

import socket
import time
from contextlib import suppress
from ipaddress import IPv4Address
from threading import Event, Thread

from trestle.hosting.network import own_interfaces
from trestle.protocol import discovery
from trestle.rate_limit import TokenBucket

ANSWERS_PER_S, BURST = 100, 200  # a lost node asks every 2 s
_POLL_S = 0.2
_EVERY_ADDRESS = "0.0.0.0"


class Responder:
    """Listens at once on the UDP port with the broker's number, and raises OSError if it cannot."""

    def __init__(self, bind: str, port: int, password: str) -> None:
        self._bind = IPv4Address(socket.gethostbyname(bind))
        self._port = port
        self._password = password
        self._bucket = TokenBucket(ANSWERS_PER_S, BURST)
        self._closing = Event()
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            # A socket that is bound to one address hears no broadcasts.
            self._socket.bind((str(self._bind) if self._bind.is_loopback else _EVERY_ADDRESS, port))
        except OSError:
            self._socket.close()
            raise
        self._socket.settimeout(_POLL_S)
        self._thread = Thread(target=self._run, name="responder", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._socket.close()

    def _run(self) -> None:
        while not self._closing.is_set():
            with suppress(OSError):  # silence, or an asker that has gone
                datagram, asker = self._socket.recvfrom(discovery.MAX_QUESTION_BYTES + 1)
                if not self._bucket.spend(time.monotonic()):
                    continue
                host = address_for(IPv4Address(asker[0]), self._bind)
                reply = host and discovery.answer(datagram, host, self._port, self._password)
                if reply:
                    self._socket.sendto(reply, asker)


def address_for(asker: IPv4Address, bind: IPv4Address) -> str | None:
    """The broker's address on the asker's own network. Nobody further off is answered."""
    if bind.is_loopback:
        return str(bind)
    near = [each for each in own_interfaces() if asker in each.network]
    near.sort(key=lambda each: -each.network.prefixlen)
    return next((str(each.ip) for each in near if bind.is_unspecified or each.ip == bind), None)
