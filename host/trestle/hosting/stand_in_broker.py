"""A broker for the length of a flash, so that a node can prove its way here with no host up."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from trestle.links.broker import EmbeddedBroker


@contextmanager
def stand_in_broker(own_address: str, port: int, password: str) -> Iterator[bool]:
    """Yields False, and does nothing, if something listens there already."""
    with ExitStack() as opened:
        broker = None
        if not _is_listening(own_address, port):
            with suppress(OSError):
                broker = EmbeddedBroker(own_address, port, password, on_refusal=lambda _: None)
                opened.enter_context(closing(broker))
        yield broker is not None


def _is_listening(own_address: str, port: int) -> bool:
    """Binding would not tell: macOS and Windows let one address be taken from under a host."""
    with suppress(OSError), socket.create_connection((own_address, port), timeout=1):
        return True
    return False
