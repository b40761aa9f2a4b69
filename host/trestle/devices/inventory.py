"""The venue's hardware, in memory. Used only while holding the venue's lock."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field

from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import parse_rig
from trestle.store.devices import StoredDie
from trestle.store.store import Store
from trestle.devices.nodes import Boot, Node
from trestle.devices.scale import Scale, weigh_alike
from trestle.devices.calibration.trials import Trials

MAX_UNADOPTED = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Enrolment:
    """The next stranger to be rolled at this table takes `slot`."""

    slot: int
    from_s: float
    until_s: float


@dataclass
class Outfit:
    """One table's hardware."""

    nodes: list[Node] = field(default_factory=list)
    dice: list[StoredDie] = field(default_factory=list)
    rig: Rig | None = None
    rig_toml: str | None = None
    scale: Scale | None = None  # made when samples come, and again after a failed commit
    enrolment: Enrolment | None = None
    trials: Trials | None = None  # of a guided tuning
    holders: dict[str, str] = field(default_factory=dict)  # each GoDice's node
    batteries: dict[str, int] = field(default_factory=dict)  # kept, to tell flat from missing
    calibrating_until_s: float = 0.0  # until then, what the cells feel is no part of a game

    def enrolling(self, now_s: float) -> Enrolment | None:
        return self.enrolment if self.enrolment and now_s < self.enrolment.until_s else None


class Inventory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.nodes: dict[str, Node] = {}
        self.dice: dict[str, StoredDie] = {}
        self.outfits: defaultdict[str, Outfit] = defaultdict(Outfit)
        self.load()

    def load(self) -> None:
        """Take over the owner's stored choices, and keep all that is live."""
        stored = self._store.devices
        adopted = stored.nodes()
        for node_id in adopted.keys() - self.nodes.keys():
            boots = {boot.boot: Boot(boot) for boot in stored.boots(node_id)}
            self.nodes[node_id] = Node(node_id, boots=boots)
        for node in self.nodes.values():
            node.table_id = adopted.get(node.id)
        self.dice = {die.id: die for die in stored.dice()}
        for table in self._store.settings.tables():
            outfit = self.outfits[table.id]
            outfit.nodes = [self.nodes[each] for each in adopted if adopted[each] == table.id]
            outfit.dice = [die for die in self.dice.values() if die.table_id == table.id]
            if (toml := stored.rig(table.id)) != outfit.rig_toml:
                outfit.rig, outfit.rig_toml = _rig(table.id, toml), toml
                if outfit.scale and outfit.rig and weigh_alike(outfit.rig, outfit.scale.rig):
                    outfit.scale.retune(outfit.rig)
                else:
                    outfit.scale = None

    def meet(self, node_id: str) -> Node:
        if node_id not in self.nodes:
            strangers = [node for node in self.nodes.values() if node.table_id is None]
            if len(strangers) >= MAX_UNADOPTED:
                del self.nodes[min(strangers, key=lambda node: node.heard_s or 0).id]
            self.nodes[node_id] = Node(node_id)
        return self.nodes[node_id]


def _rig(table_id: str, toml: str | None) -> Rig | None:
    try:
        return parse_rig(toml) if toml else None
    except ValueError as error:
        log.warning("The rig of table %s cannot be read, and has been kept: %s", table_id, error)
        return None
