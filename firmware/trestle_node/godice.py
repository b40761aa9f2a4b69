"""What a GoDice says and is told, byte by byte."""

import struct

SERVICE = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
WRITE = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
NOTIFY = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"

ASK_BATTERY = b"\x03"
# Default sensitivity and one green blink. The die answers with its charge and its face.
GREETING = b"\x19\x1e\x01\x0a\x0a\x00\xff\x00\x01\x00"

# A prefix, and the layout of the rest. Some share their first byte, so lengths must match too.
_MESSAGES = (
    (b"R", "", "roll_start"),
    (b"S", "bbb", "stable"),
    (b"FS", "bbb", "fake_stable"),
    (b"TS", "bbb", "tilt_stable"),
    (b"MS", "bbb", "move_stable"),
    (b"Bat", "B", "battery"),
    (b"Col", "B", "colour"),
    (b"Char", "B", "charging"),
    (b"Tap", "", "tap"),
    (b"DTap", "", "double_tap"),
)


def read(message: bytes) -> tuple[str, tuple[int, ...]]:
    for prefix, layout, kind in _MESSAGES:
        if len(message) == len(prefix) + len(layout) and message.startswith(prefix):
            values = struct.unpack(layout, message[len(prefix) :])
            if kind != "battery" or values[0] <= 100:
                return kind, values
    return "invalid", ()


def face_of(gravity: tuple[int, ...]) -> int:
    """The nearest face is the one that gravity lies most along. A tie goes to the lower."""
    x, y, z = gravity
    along = [-x, z, y, -y, -z, x]
    return along.index(max(along)) + 1
