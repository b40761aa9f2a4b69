"""A virtual Pixels d6, in each generation of its firmware."""

import struct
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from trestle.sim.board.die import Motion, VirtualDie, advertising_field

_OLD_SERVICE = UUID("6e400001-b5a3-f393-e0a9-e50e24dcca9e")
_NEW_SERVICE = UUID("a6b90001-7a5a-43f2-a962-350c8edc9b5b")
_OLD_STATES: dict[Motion, int] = {"held": 2, "rolling": 3, "rolled": 1, "placed": 1, "cocked": 4}
# A current d6 does not know that it is cocked, and gives the nearest face.
_NEW_STATES: dict[Motion, int] = {"held": 2, "rolling": 3, "rolled": 1, "placed": 5, "cocked": 1}


class Generation(NamedTuple):
    build: int
    company: int
    service: UUID
    states: dict[Motion, int]
    sleep_s: float
    faces: tuple[int, ...] = (1, 2, 3, 4, 5, 6)  # by index


GENERATIONS = {
    "factory": Generation(1704150000, 0xFFFF, _OLD_SERVICE, _OLD_STATES, 30, (1, 5, 4, 3, 2, 6)),
    "2024-10": Generation(1728648000, 0xFFFF, _OLD_SERVICE, _OLD_STATES, 900),
    "2024-11": Generation(1730984700, 0xFFFF, _OLD_SERVICE, _NEW_STATES, 900),
    "2025": Generation(1736549040, 0x0D39, _NEW_SERVICE, _NEW_STATES, 900),
}


@lru_cache(maxsize=4096)
def pixels_packets(
    pixel_id: int, state: int, face: int, generation: str = "2024-11", battery: int = 80
) -> tuple[bytes, bytes]:
    """A d6's advertisement and scan response. `state` is the die's own roll state."""
    build, company, service, _, _, faces = GENERATIONS[generation]
    status = struct.pack("<HBBBBB", company, 6, 0x21, state, faces.index(face), battery)
    advertisement = (
        advertising_field(0x01, b"\x06")
        + advertising_field(0x03, b"\x0a\x18")
        + advertising_field(0xFF, status)
        + advertising_field(0x09, b"Pixel%08x" % pixel_id)
    )
    identity = struct.pack("<HII", 0x180A, pixel_id, build)
    response = advertising_field(0x07, service.bytes[::-1]) + advertising_field(0x16, identity)
    return advertisement, response


class VirtualPixels(VirtualDie):
    def __init__(
        self, address: bytes, face: int, clock: Callable[[], float], generation: str
    ) -> None:
        super().__init__(address, face, clock)
        self._pixel_id = int.from_bytes(address[2:])
        self._generation = generation
        self._ways = GENERATIONS[generation]
        self.id = f"pixels-{self._pixel_id:08x}"

    def packets(self, t_s: float) -> tuple[bytes, bytes] | None:
        since_s, (motion, face) = self.poses.at(t_s)
        if not self.reachable.at(t_s)[1] or t_s - since_s > self._ways.sleep_s:
            return None
        state = self._ways.states[motion]
        return pixels_packets(self._pixel_id, state, face, self._generation, self.battery)
