"""The fields of a Bluetooth advertisement: length, type and data, in any order."""

SERVICE_UUID = 0x07
SHORT_NAME = 0x08
NAME = 0x09
SERVICE_DATA = 0x16
MANUFACTURER_DATA = 0xFF


def field(packet: bytes, kind: int) -> bytes:
    """Empty if the packet has no whole field of that kind."""
    at, size = 0, len(packet)
    while at + 1 < size and packet[at]:
        end = at + 1 + packet[at]
        if packet[at + 1] == kind and end <= size:
            return packet[at + 2 : end]
        at = end
    return b""
