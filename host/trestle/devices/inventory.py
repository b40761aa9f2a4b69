"""The venue's hardware, in memory. Used only while holding the venue's lock."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from trestle.devices.nodes import Boot, Node
from trestle.devices.scale import Scale, weigh_alike
from trestle.refusals import Busy
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import parse_rig
from trestle.sensing.sensors import AlarmStage, Sense, Signal
from trestle.store.devices import StoredDie
from trestle.store.store import Store

MAX_UNADOPTED = 100
HANDOVER_S = 5.0

log = logging.getLogger(__name__)


class Scene(NamedTuple):
    """What a table's players are being asked."""

    game_id: str | None = None
    stage: AlarmStage | None = None
    moves: int = 0


class Recipient(Protocol):
    """A table, as its hardware sees it."""

    id: str

    @property
    def name(self) -> str: ...

    @property
    def senses(self) -> Sense | None: ...

    @property
    def has_weighing_game(self) -> bool: ...

    @property
    def started_s(self) -> float: ...

    @property
    def last_weighed(self) -> Mapping[str, Observation]: ...

    @property
    def scene(self) -> Scene: ...

    @property
    def collapsed_by_hand(self) -> bool: ...

    @property
    def busy(self) -> bool:
        """It can take no signal just now."""

    @property
    def halted(self) -> bool: ...

    def forewarn(self) -> None:
        """A fall is about to be observed."""

    def observe(self, signal: Signal, origin: str | None = None) -> None: ...

    def observe_aside(
        self, observations: Sequence[Observation], with_the_commit: Callable[[], None]
    ) -> None: ...

    def halt(self) -> None: ...


@contextmanager
def halting(table: Recipient) -> Iterator[None]:
    """A fault inside stops this table alone. A failed write is simply tried again."""
    try:
        yield
    except Busy:
        pass
    except Exception:
        table.halt()


@dataclass(frozen=True)
class Enrolment:
    """The next stranger to be rolled at this table takes `slot`."""

    slot: int
    from_s: float
    until_s: float


@dataclass
class TableHardware:
    """One table's hardware."""

    nodes: list[Node] = field(default_factory=list)
    dice: list[StoredDie] = field(default_factory=list)
    rig: Rig | None = None
    rig_toml: str | None = None
    usual_node: str | None = None  # serves the cells that name no node
    scale: Scale | None = None  # made when samples come, and again after a failed commit
    enrolment: Enrolment | None = None
    holders: dict[str, str] = field(default_factory=dict)  # each GoDice's node
    batteries: dict[str, int] = field(default_factory=dict)  # kept, to tell flat from missing
    calibrating_until_s: float = 0.0  # until then, what the cells feel is no part of a game

    def enrolling(self, now_s: float) -> Enrolment | None:
        return self.enrolment if self.enrolment and now_s < self.enrolment.until_s else None


class Inventory:
    def __init__(self, store: Store, started_s: float) -> None:
        self._started_s = started_s
        self._store = store
        self.nodes: dict[str, Node] = {}
        self.dice: dict[str, StoredDie] = {}
        self.hardware: defaultdict[str, TableHardware] = defaultdict(TableHardware)
        self.load()

    def load(self) -> None:
        """Take over the owner's stored choices, and keep all that is live."""
        stored = self._store.devices
        adopted = stored.nodes()
        for node_id in adopted.keys() - self.nodes.keys():
            boots = {boot.boot: Boot(boot, self._started_s) for boot in stored.boots(node_id)}
            node = self.nodes[node_id] = Node(node_id, None, boots)
            for boot in boots.values():
                node.restarted_s = boot.saved.first_heard_s if node.boot else node.restarted_s
                node.boot = boot
        for node in self.nodes.values():
            node.table_id = adopted.get(node.id)
        self.dice = {die.id: die for die in stored.dice()}
        for table in self._store.settings.tables():
            hardware = self.hardware[table.id]
            hardware.nodes = [self.nodes[each] for each in adopted if adopted[each] == table.id]
            hardware.usual_node = self._store.settings.get(_usual_key(table.id), "") or None
            hardware.dice = [die for die in self.dice.values() if die.table_id == table.id]
            if (toml := stored.rig(table.id)) != hardware.rig_toml:
                hardware.rig, hardware.rig_toml = _rig(table.id, toml), toml
                if (
                    hardware.scale
                    and hardware.rig
                    and weigh_alike(hardware.rig, hardware.scale.rig)
                ):
                    hardware.scale.retune(hardware.rig)
                else:
                    hardware.scale = None

    def choose_usual_node(self, table_id: str, now_s: float) -> None:
        """It stays the same, across restarts too, until it is gone and another has load cells."""
        hardware = self.hardware[table_id]
        able = [node for node in hardware.nodes if node.may_weigh and node.boot]
        live = [n.id for n in able if n.boot and now_s - n.boot.heard_s < HANDOVER_S]
        heard = [node.id for node in able if node.online(now_s)]
        if heard and hardware.usual_node not in live:
            self._store.settings.set(_usual_key(table_id), heard[0])
            hardware.usual_node = heard[0]

    def meet(self, node_id: str) -> Node:
        if node_id not in self.nodes:
            strangers = [node for node in self.nodes.values() if node.table_id is None]
            if len(strangers) >= MAX_UNADOPTED:
                del self.nodes[min(strangers, key=lambda node: node.heard_s or 0).id]
            self.nodes[node_id] = Node(node_id)
        return self.nodes[node_id]


def _usual_key(table_id: str) -> str:
    return f"usual_node/{table_id}"


def _rig(table_id: str, toml: str | None) -> Rig | None:
    try:
        return parse_rig(toml) if toml else None
    except ValueError as error:
        log.warning("The rig of table %s cannot be read, and has been kept: %s", table_id, error)
        return None
