"""What the uplink needs from a way of reaching the host."""

from .message import Message


class Link:
    def __init__(self) -> None:
        self.inbox: list[tuple[str, bytes]] = []  # kind and payload
        self.heard_ms: int | None = None  # when the host last spoke on this connection
        self.heartbeat_due_ms = 0
        self.connected = False
        self.busy = False  # it has work in hand: poll it soon, and send nothing more yet

    def poll(self, now_ms: int) -> None:
        raise NotImplementedError

    def send(self, kind: str, message: Message) -> None:
        raise NotImplementedError
