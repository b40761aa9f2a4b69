"""Pixels dice, read from their advertisements without connecting."""

import struct

from micropython import const

from .advertising import MANUFACTURER_DATA, SERVICE_DATA, SERVICE_UUID, field

AT_REST, HANDLED, ROLLING, CROOKED, PUT_DOWN = 1, 2, 3, 4, 5
D6, D20, PIPPED, FUDGE = 2, 7, 8, 9

_COMPANIES = (b"\xff\xff", b"\x39\x0d")
_TYPE_BY_LEDS = {6: D6, 20: D20, 21: PIPPED}  # before September 2023 a die did not give its type
_PROTOTYPE_SERVICE = b"\x9e\xca\xdc\x24\x0e\xe5\xa9\xe0\x93\xf3\xa3\xb5\x01\x00\x40\x6e"

# Build times, in Unix seconds, at which the dice changed their ways.
_LAST_SHUFFLED_BUILD = const(1704150000)  # 2024-01-02
_TRUE_CROOKED_BUILD = const(1716336000)  # 2024-05-22
_TRUE_ROLL_BUILD = const(1730419200)  # 2024-11-01
_SHUFFLED_FACES = (1, 5, 4, 3, 2, 6)


class Reading:
    """What an advertisement and its scan response say together."""

    def __init__(self, data: bytes, identity: tuple[int, int]) -> None:
        self.pixel_id, self.build = identity
        self.prototype = len(data) == 9
        if self.prototype:
            self.leds, self.pixel_id, self.state, index, level = struct.unpack("<BIBBB", data[1:])
            kind, self.battery, self.charging = 0, level * 100 // 255, False
        else:
            self.leds, kind, self.state, index, level = data[2:]
            self.battery, self.charging = min(level & 0x7F, 100), level > 0x7F
        self.die_type = kind >> 4 or _TYPE_BY_LEDS.get(self.leds, 0)
        shuffled = self.die_type == D6 and self.build <= _LAST_SHUFFLED_BUILD and index < 6
        self.face: int = _SHUFFLED_FACES[index] if shuffled else index + 1
        if self.state == CROOKED and self.leds == 6 and self.build < _TRUE_CROOKED_BUILD:
            self.state = AT_REST

    def refusal(self) -> str | None:
        if self.prototype:
            return "has firmware from before July 2022. Update it in the Pixels app."
        return None if self.die_type in (D6, PIPPED, FUDGE) else "is not six-sided."


def status_in(advertisement: bytes) -> bytes:
    """The die's own data, or nothing. Other gadgets use company FFFF too, so it proves little."""
    data = field(advertisement, MANUFACTURER_DATA)
    if len(data) == 7 and data[:2] in _COMPANIES:
        return data
    if len(data) == 9 and data[1] in _TYPE_BY_LEDS and data[6] <= CROOKED and data[7] < data[1]:
        return data
    return b""


def read(advertisement: bytes, response: bytes) -> Reading | None:
    data = status_in(advertisement)
    if len(data) == 9:
        return (
            Reading(data, (0, 0)) if field(response, SERVICE_UUID) == _PROTOTYPE_SERVICE else None
        )
    service = field(response, SERVICE_DATA)
    if data and len(service) == 10 and service[:2] == b"\x0a\x18":
        pixel_id, build = struct.unpack("<II", service[2:])
        return Reading(data, (pixel_id, build))
    return None


def meaning(now: Reading, before: tuple[int, int] | None) -> str | None:
    """The event that a new reading stands for. `before` is the last state and face, if any."""
    if now.state in (HANDLED, ROLLING):
        return "moving"
    if now.state == CROOKED:
        return "cocked"
    if now.state not in (AT_REST, PUT_DOWN):
        return None
    if before is None:
        return "placed"
    state, face = before
    # A rolled die passes silently to PUT_DOWN, which takes nothing from its roll.
    if face == now.face and state in (AT_REST, now.state):
        return None
    if now.state == PUT_DOWN:
        return "placed"
    # Older dice say AT_REST when merely put down, so we must have seen them roll.
    return "rolled" if now.build >= _TRUE_ROLL_BUILD or state == ROLLING else "placed"
