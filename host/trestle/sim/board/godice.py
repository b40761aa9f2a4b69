"""A virtual GoDice: it advertises its name, and tells everything else over a connection."""

import struct
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from trestle.sim.board.die import Pose, VirtualDie, advertising_field

SetUpStep = Literal["connect", "services", "characteristics", "descriptors", "subscribe"]

_GRAVITY = ((-64, 0, 0), (0, 0, 64), (0, 64, 0), (0, -64, 0), (0, 0, -64), (64, 0, 0))
# By first byte: a name and how many bytes follow.
_COMMANDS = {
    0x03: ("battery", 0),
    0x17: ("colour", 0),
    0x08: ("led", 6),
    0x10: ("pulse", 8),
    0x14: ("stop", 0),
    0x19: ("init", 9),
    0x65: ("detection", 8),
}


def read_command(command: bytes) -> tuple[str, tuple[int, ...]]:
    """Raises ValueError for what is unsafe to send: other codes recolour a die or drop its link."""
    name, size = _COMMANDS.get(command[0], ("", -1)) if command else ("", -1)
    if len(command) != size + 1 or not name:
        raise ValueError(f"A GoDice must not be sent {command.hex()}.")
    return name, tuple(command[1:])


def _gravity(pose: Pose) -> bytes:
    x, y, z = _GRAVITY[pose.face - 1]
    if pose.motion == "cocked":
        x, y, z = (round(0.8 * up + 0.6 * side) for up, side in ((x, y), (y, z), (z, x)))
    return struct.pack("bbb", x, y, z)


class VirtualGoDice(VirtualDie):
    interval_s = 0.1

    def __init__(self, address: bytes, face: int, clock: Callable[[], float]) -> None:
        super().__init__(address, face, clock)
        self.id = f"godice-{address[3:].hex()}"
        self.central: object | None = None  # who holds its one connection
        self.stalls_at: SetUpStep | None = None  # the step of a set-up that it never answers
        self.commands: list[str] = []  # the last few that it was sent
        self.extra: list[bytes] = []  # raw notifications for it to send next
        name = b"GoDice_%s_K_v04" % address[3:].hex().upper().encode()
        self._packets = advertising_field(0x01, b"\x06"), advertising_field(0x09, name)

    def drop_link(self) -> None:
        self.central = None

    def packets(self, t_s: float) -> tuple[bytes, bytes] | None:
        return self._packets if self.central is None and self.reachable.at(t_s)[1] else None

    def notifications(self, after_s: float, until_s: float) -> list[bytes]:
        messages, self.extra = self.extra, []
        if self.poses.changes[-1][0] <= after_s:
            return messages
        for (_, before), (at_s, pose) in pairwise(self.poses.changes):
            if not after_s < at_s <= until_s:
                continue
            if pose.motion in ("held", "rolling"):
                messages.append(b"R")
            elif pose.motion == "placed":
                messages.append((b"FS" if pose.face == before.face else b"MS") + _gravity(pose))
            else:
                messages.append((b"S" if pose.motion == "rolled" else b"TS") + _gravity(pose))
        return messages

    def obey(self, command: bytes, t_s: float) -> None:
        name, _ = read_command(command)
        self.commands = [*self.commands[-15:], name]
        if name in ("battery", "init"):
            self.extra.append(b"Bat" + bytes([self.battery]))
        if name == "init":
            # The worst case: its face comes with the same prefix as the end of a roll.
            pose = self.poses.at(t_s)[1]
            prefix = b"TS" if pose.motion == "cocked" else b"S"
            self.extra += [b"Char\x00", prefix + _gravity(pose)]
