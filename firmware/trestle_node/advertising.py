"""The fields of a Bluetooth advertisement: length, type and data, in any order."""

from micropython import const

_SHORT_NAME = const(0x08)
_NAME = const(0x09)
SERVICE_UUID = 0x07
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


def godice_id(packet: bytes) -> str | None:
    """From a name such as GoDice_8A8272_K_v04. The service is no guide: Pixels use it too."""
    name = field(packet, _NAME) or field(packet, _SHORT_NAME)
    if len(name) < 13 or not name.startswith(b"GoDice_"):
        return None
    digits = name[7:13].lower()
    if all(48 <= digit <= 57 or 97 <= digit <= 102 for digit in digits):
        return "godice-" + digits.decode()
    return None


def could_be_a_die(packet: memoryview) -> bool:
    """A first sieve, by the shape of its fields. It allocates nothing, and uses no names."""
    at, last = 0, len(packet) - 8  # no shorter field is a die's
    while at < last:
        size = packet[at]
        if size > 7:
            kind = packet[at + 1]
            if kind == 0xFF:  # a Pixels die's status, or a prototype's
                if size == 8 or size == 10:
                    return True
            elif kind == 0x16:  # a Pixels die's identity
                if size == 11 and packet[at + 2] == 0x0A:
                    return True
            elif kind == 0x07:  # the service of GoDice and of older Pixels
                if packet[at + 2] == 0x9E:
                    return True
            elif 8 <= kind <= 9 and packet[at + 2] == 0x47:  # a name that begins with G
                return True
        at += size + 1
    return False
