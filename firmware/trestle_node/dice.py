"""The dice within earshot, and the events that their changes make."""

from micropython import const

from . import pixels
from .advertising import godice_id
from .health import Health
from .outbox import Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable

LOST_MS = 5000
_FORGET_MS = const(300_000)
_NEARER_DB = const(10)
_ANY_DBM = const(-200)
_INTRODUCTION_MS = const(3000)
_STATES = ("moving", "rolled", "placed", "cocked", "lost")


def read_event(record: bytes | memoryview) -> bytes:
    """An event's own keys, as JSON without braces."""
    die, state, face = bytes(record[2:]).decode(), _STATES[record[0]], record[1] or "null"
    return f'"die":"{die}","state":"{state}","face":{face}'.encode()


def is_die(packet: bytes) -> bool:
    """As far as one packet can tell."""
    return bool(pixels.status_in(packet) or godice_id(packet))


class Die:
    def __init__(self, address_type: int, address: bytes, rssi: int, now_ms: int) -> None:
        self.address_type = address_type
        self.address = address
        self.rssi = rssi
        self.heard_ms = self.met_ms = now_ms
        self.packets = [b"", b""]  # the newest advertisement and scan response
        self.id = ""  # until it has proved to be a die that we can use
        self.state: str | None = None
        self.face: int | None = None
        self.battery: int | None = None
        self.pose: tuple[int, int] | None = None  # Pixels only: its own last state, and face
        self.linked: bool | None = None  # GoDice only

    def describe(self, now_ms: int) -> dict[str, object]:
        return {
            "die": self.id,
            "state": self.state,
            "face": self.face,
            "battery": self.battery,
            "rssi": self.rssi,
            "age_ms": now_ms - self.heard_ms,
            "linked": self.linked,
        }


class Dice:
    def __init__(self, max_dice: int, events: Outbox, health: Health) -> None:
        self._max_dice = max_dice
        self.by_address: dict[bytes, Die] = {}
        self.weakest_welcome_dbm = _ANY_DBM  # for a newcomer, as of the last tick
        self._events = events
        self._health = health

    def find(self, die_id: str) -> Die | None:
        for die in self.by_address.values():
            if die.id == die_id:
                return die
        return None

    def describe(self, now_ms: int) -> "Iterable[object]":
        return (die.describe(now_ms) for die in self.by_address.values() if die.id)

    def hear(
        self, address_type: int, address: bytes, rssi: int, response: bool, packet: bytes, t_ms: int
    ) -> None:
        die = self.by_address.get(address)
        if die is None:
            if len(self.by_address) >= self._max_dice and not self._make_room(rssi, t_ms):
                self._health.count("packets_ignored")
                return
            die = self.by_address[address] = Die(address_type, address, rssi, t_ms)
        if response and die.packets[1] not in (b"", packet):
            die.packets[0] = b""  # it was sent by other firmware, with other meanings
        die.packets[response] = packet
        name = godice_id(packet)
        reading = pixels.read(die.packets[0], die.packets[1])
        if reading:
            self._follow_pixels(die, reading, t_ms)
        elif name and not die.id:
            self._name(die, name)
            die.linked = False

    def tell(self, die: Die, state: str, face: int | None, t_ms: int) -> None:
        if state == die.state and face is None:
            return
        die.state, die.face = state, face
        self._events.add(t_ms, bytes((_STATES.index(state), face or 0)) + die.id.encode())

    def awaits_response(self, now_ms: int) -> bool:
        """A Pixels die gives its id and its firmware's date only when asked."""
        for die in self.by_address.values():
            if now_ms - die.met_ms < _INTRODUCTION_MS and not die.id:
                return True
        return False

    def forget_unlinked(self) -> None:
        """When nobody is listening, silence does not mean that a die is lost."""
        for die in list(self.by_address.values()):
            if not die.linked:
                self._forget(die)

    def tick(self, now_ms: int) -> None:
        full = len(self.by_address) >= self._max_dice
        self.weakest_welcome_dbm = self._weakest(now_ms)[0] if full else _ANY_DBM
        for die in list(self.by_address.values()):
            if die.linked:
                die.heard_ms = now_ms  # a connected die does not advertise
            elif now_ms - die.heard_ms >= (_FORGET_MS if die.id else LOST_MS):
                self._forget(die)
            elif now_ms - die.heard_ms >= LOST_MS and die.state:
                self.tell(die, "lost", None, now_ms)
                die.packets[0] = b""  # so that the same advertisement is news when it returns
                die.pose = None

    def _follow_pixels(self, die: Die, reading: pixels.Reading, t_ms: int) -> None:
        die_id = f"pixels-{reading.pixel_id:08x}"
        refusal = reading.refusal()
        if refusal:
            self._health.report(die, "unsupported_die", f"Die {die_id} {refusal}", die=die_id)
            return
        self._health.clear(die)
        if reading.face > 6:
            self._health.count("bad_packets")
            return
        if die.id != die_id:
            self._name(die, die_id)
        die.battery = reading.battery
        state = pixels.meaning(reading, die.pose)
        if state:
            self.tell(die, state, reading.face if state in ("rolled", "placed") else None, t_ms)
            die.pose = reading.state, reading.face

    def _name(self, die: Die, die_id: str) -> None:
        earlier = self.find(die_id)  # the same die, at the address it had before
        if earlier:
            self._forget(earlier)
        die.id, die.state, die.pose = die_id, None, None

    def _make_room(self, rssi: int, now_ms: int) -> bool:
        """In a room full of dice, ours are the near ones."""
        needed_dbm, die = self._weakest(now_ms)
        if rssi < needed_dbm:
            return False
        if die.state:
            self.tell(die, "lost", None, now_ms)
        self._forget(die)
        return True

    def _weakest(self, now_ms: int) -> tuple[int, Die]:
        """The signal that would take a place, and whose place that is."""
        unlinked = [die for die in self.by_address.values() if not die.linked]
        die = min(unlinked, key=lambda die: (now_ms - die.heard_ms < LOST_MS, die.rssi))
        return die.rssi + _NEARER_DB if now_ms - die.heard_ms < LOST_MS else _ANY_DBM, die

    def _forget(self, die: Die) -> None:
        self.by_address.pop(die.address, None)
        self._health.clear(die)
