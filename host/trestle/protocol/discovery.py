"""A node's question to the whole network, "where is my host?", and the host's signed answer."""

import hmac
from typing import Annotated, Literal

import msgspec

from trestle.protocol.wire import DEVICE_ID, VERSION

MAX_QUESTION_BYTES = 256


class HostQuestion(msgspec.Struct, frozen=True):
    v: Literal[1]
    device: Annotated[str, msgspec.Meta(pattern=rf"\A{DEVICE_ID.pattern}\Z")]
    nonce: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]


def answer(datagram: bytes, host: str, port: int, password: str) -> bytes | None:
    """None for anything but a node's question."""
    try:
        asked = msgspec.json.decode(datagram[:MAX_QUESTION_BYTES], type=HostQuestion)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    signed = f"trestle-host {asked.device} {asked.nonce} {host} {port}"
    proof = hmac.new(password.encode(), signed.encode(), "sha256").hexdigest()
    return msgspec.json.encode({"v": VERSION, "host": host, "proof": proof})
