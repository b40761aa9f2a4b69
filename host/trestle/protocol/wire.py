"""Messages as bytes, whichever link carries them."""

import re
from typing import Any

import msgspec

from trestle.protocol.messages import Ack, DieEvent, Heartbeat, SampleBatch, Sync

VERSION = 1
MAX_MESSAGE_BYTES = 16_384
# A node sends about 11 a second, and up to 220 a second while it empties a full buffer.
MESSAGES_PER_S, BURST = 100, 1_000
DEVICE_ID = re.compile(r"[a-z0-9-]{1,32}")

NodeMessage = Heartbeat | DieEvent | SampleBatch
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "heartbeat": msgspec.json.Decoder(Heartbeat),
    "event": msgspec.json.Decoder(DieEvent),
    "samples": msgspec.json.Decoder(SampleBatch),
}
KINDS_FROM_NODES = tuple(_DECODERS)


class _Versioned(msgspec.Struct):
    v: int


class BadMessage(ValueError):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason  # one of a few words, to count under


def decode(kind: str, payload: bytes) -> NodeMessage:
    if len(payload) > MAX_MESSAGE_BYTES:
        raise BadMessage("too-large", f"a message can have up to {MAX_MESSAGE_BYTES:,} bytes")
    if kind not in _DECODERS:
        raise BadMessage("malformed", f"{kind[:40]!r} is not a kind of message")
    try:
        version = msgspec.json.decode(payload, type=_Versioned).v
        if version == VERSION:
            report: NodeMessage = _DECODERS[kind].decode(payload)
            return report
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadMessage("malformed", f"{kind}: {error}") from error
    raise BadMessage(
        "version",
        f"it speaks protocol version {version}, and this Trestle speaks version {VERSION}. "
        "Upgrade Trestle, or flash the node from it",
    )


def encode(reply: Ack | Sync) -> tuple[str, bytes]:
    """Return the kind and the payload."""
    kind = "ack" if isinstance(reply, Ack) else "sync"
    return kind, msgspec.json.encode({"v": VERSION, **msgspec.structs.asdict(reply)})
