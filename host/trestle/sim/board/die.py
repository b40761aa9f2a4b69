"""What a hand can do to a die. Each make of die has its own way of telling it."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable
from operator import itemgetter
from typing import Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")
Motion = Literal["held", "rolling", "rolled", "placed", "cocked"]

_REST_S = 0.5  # a die needs this long to be sure that it has stopped
_KEPT_CHANGES = 256
_TIME = itemgetter(0)


class Pose(NamedTuple):
    motion: Motion
    face: int


class DieHistory(Generic[T]):
    """Nodes are stepped one after another, so each reads a die at its own time."""

    def __init__(self, start_s: float, value: T) -> None:
        self.changes = [(start_s, value)]

    def plan(self, now_s: float, *changes: tuple[float, T]) -> None:
        """Replace the future with these values, each at its delay from now."""
        del self.changes[max(1, bisect_right(self.changes, now_s, key=_TIME)) :]
        self.changes += [(now_s + delay_s, value) for delay_s, value in changes]
        del self.changes[:-_KEPT_CHANGES]

    def at(self, t_s: float) -> tuple[float, T]:
        """The value, and since when it has held."""
        if t_s >= self.changes[-1][0]:
            return self.changes[-1]
        return self.changes[max(0, bisect_right(self.changes, t_s, key=_TIME) - 1)]


def advertising_field(kind: int, data: bytes) -> bytes:
    return bytes((len(data) + 1, kind)) + data


class VirtualDie(ABC):
    id: str
    address_type = 1
    interval_s = 0.1875

    def __init__(self, address: bytes, face: int, clock: Callable[[], float]) -> None:
        self.address = address
        self.battery = 80
        self.rssi = -58
        self.poses = DieHistory(clock(), Pose("placed", face))
        self.reachable = DieHistory(clock(), True)
        self._clock = clock

    @property
    def face(self) -> int:
        """The face that it shows, or will when it stops."""
        return self.poses.changes[-1][1].face

    @abstractmethod
    def packets(self, t_s: float) -> tuple[bytes, bytes] | None:
        """Its advertisement and scan response, unless it is silent."""

    def roll(self, face: int, seconds: float = 1.0) -> None:
        self._move("rolling", seconds, Pose("rolled", face))

    def land_cocked(self, face: int, seconds: float = 1.0) -> None:
        """Come to rest leaning on something, with `face` nearest the top."""
        self._move("rolling", seconds, Pose("cocked", face))

    def pick_up(self) -> None:
        self.poses.plan(self._clock(), (0.0, Pose("held", self.face)))

    def put_down(self, face: int | None = None) -> None:
        self._move("held", _REST_S, Pose("placed", face or self.face))

    def nudge(self) -> None:
        self.put_down()

    def vanish(self) -> None:
        """Go out of range."""
        self.reachable.plan(self._clock(), (0.0, False))

    def go_flat(self) -> None:
        self.battery = 0
        self.vanish()

    def come_back(self) -> None:
        self.reachable.plan(self._clock(), (0.0, True))
        if self.battery == 0:
            self.battery = 100
            self.put_down()  # it wakes knowing nothing of its last roll

    def _move(self, motion: Motion, seconds: float, end: Pose) -> None:
        if not 1 <= end.face <= 6:
            raise ValueError(f"A die has no face {end.face}.")
        self.poses.plan(self._clock(), (0.0, Pose(motion, self.face)), (seconds, end))
