"""The dice within earshot, and the events that their changes make."""

from . import godice, pixels
from .health import Health
from .outbox import Outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable

LOST_MS = 5000
_FORGET_MS = 300_000
_NEARER_DB = 10
_STATES = ("moving", "rolled", "placed", "cocked", "lost")


def read_event(record: bytes | memoryview) -> bytes:
    """An event's own keys, as JSON without braces."""
    die, state, face = bytes(record[2:]).decode(), _STATES[record[0]], record[1] or "null"
    return f'"die":"{die}","state":"{state}","face":{face}'.encode()


def could_be_a_die(packet: bytes) -> bool:
    """Quick, as the radio asks it of every phone in the room."""
    return godice.NAME_START in packet or bool(pixels.status_in(packet))


class Die:
    def __init__(self, address_type: int, address: bytes, rssi: int, now_ms: int) -> None:
        self.address_type = address_type
        self.address = address
        self.rssi = rssi
        self.heard_ms = now_ms
        self.packets = [b"", b""]  # the newest advertisement and scan response
        self.id = ""  # until it has proved to be a die that we can use
        self.state: str | None = None
        self.face: int | None = None
        self.battery: int | None = None
        self.reading: pixels.Reading | None = None  # Pixels only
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
        name = godice.id_in(packet)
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

    def tick(self, now_ms: int) -> None:
        for die in list(self.by_address.values()):
            if die.linked:
                die.heard_ms = now_ms  # a connected die does not advertise
            elif now_ms - die.heard_ms >= (_FORGET_MS if die.id else LOST_MS):
                self._forget(die)
            elif now_ms - die.heard_ms >= LOST_MS and die.state:
                self.tell(die, "lost", None, now_ms)
                die.packets[0] = b""  # so that the same advertisement is news when it returns
                die.reading = None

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
        state = pixels.meaning(reading, die.reading)
        if state:
            self.tell(die, state, reading.face if state in ("rolled", "placed") else None, t_ms)
            die.reading = reading

    def _name(self, die: Die, die_id: str) -> None:
        earlier = self.find(die_id)  # the same die, at the address it had before
        if earlier:
            self._forget(earlier)
        die.id, die.state, die.reading = die_id, None, None

    def _make_room(self, rssi: int, now_ms: int) -> bool:
        """In a room full of dice, ours are the near ones."""
        unlinked = [die for die in self.by_address.values() if not die.linked]
        die = min(unlinked, key=lambda die: (now_ms - die.heard_ms < LOST_MS, die.rssi))
        if now_ms - die.heard_ms < LOST_MS and rssi < die.rssi + _NEARER_DB:
            return False
        if die.state:
            self.tell(die, "lost", None, now_ms)
        self._forget(die)
        return True

    def _forget(self, die: Die) -> None:
        self.by_address.pop(die.address, None)
        self._health.clear(die)
