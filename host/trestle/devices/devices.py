"""The owner's view of the hardware, and the owner's say over it. The caller checks who asks."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from trestle.devices import dice
from trestle.devices.black_box import BlackBox
from trestle.devices.health.hearing import Hearing, hearing
from trestle.devices.intake import Intake
from trestle.devices.inventory import Enrolment, Inventory, Recipient, TableHardware
from trestle.devices.nodes import Node
from trestle.devices.samples import unpack
from trestle.protocol.messages import HeardDie
from trestle.refusals import NotFound, Refusal
from trestle.sensing import rig_file
from trestle.sensing.health import Health
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import dump_rig
from trestle.store.devices import StoredDie
from trestle.store.transactions import Callback, Transactions

ENROLLING_S = 60.0


@dataclass(frozen=True)
class DieView:
    id: str
    enrolled: StoredDie | None
    node_id: str | None  # the node that heard it last
    heard: HeardDie | None  # `face` there is the die's own number
    present: bool
    battery: int | None = None  # the last that its table heard, even if it has gone since
    has_room: bool = True  # False for a GoDice that no node of its table has a link for


class Devices:
    def __init__(
        self, transactions: Transactions, tables: Mapping[str, Recipient], changed: Callback
    ) -> None:
        self.clock = transactions.clock
        self.lock = transactions.lock
        self.tables = tables
        self.inventory = Inventory(transactions.store, self.clock())
        self.black_box = BlackBox(transactions, self.inventory, tables)
        self.intake = Intake(transactions, self.inventory, tables, self.black_box)
        self._transactions = transactions
        self._stored = transactions.store.devices
        self._changed = changed
        self.on_free_table: Callback = lambda: None  # for whoever holds messages for a busy one
        self.rejected = Counter[str]()  # messages that the links turned away, by reason
        self.refused_logins: deque[tuple[str, float]] = deque(maxlen=20)  # user name and time

    def table(self, table_id: str) -> Recipient:
        if table := self.tables.get(table_id):
            return table
        raise no_such_table()

    def hardware(self, table_id: str) -> TableHardware:
        return self.inventory.hardware[self.table(table_id).id]

    def nodes(self) -> list[Node]:
        """Copies, which stay as they were at this moment."""
        with self.lock:
            return [replace(node) for _, node in sorted(self.inventory.nodes.items())]

    def dice(self) -> list[DieView]:
        """Enrolled dice by table and slot, then the strangers that are within range."""
        with self.lock:
            enrolled = self.inventory.dice
            heard = dice.heard_by(self.inventory.nodes.values(), self.clock())
            views = []
            for die_id in [*enrolled, *sorted(heard.keys() - enrolled.keys())]:
                node, report = heard.get(die_id, (None, None))
                present = report is not None and dice.is_present(report)
                node_id = node.id if node else None
                view = DieView(die_id, enrolled.get(die_id), node_id, report, present)
                if view.enrolled:
                    hardware = self.inventory.hardware[view.enrolled.table_id]
                    has_room = die_id in hardware.holders or not die_id.startswith("godice-")
                    view = replace(view, battery=hardware.batteries.get(die_id), has_room=has_room)
                views.append(view)
            return views

    def samples(self, node_id: str, after_s: float) -> tuple[Samples, float]:
        """A node's raw batches of the last half minute that began after `after_s`.

        Pass the second result as the next `after_s` to get each sample once.
        """
        with self.lock:
            batches = [batch for batch in self._node(node_id).recent if batch.at_s > after_s]
        return unpack(batches), batches[-1].at_s if batches else after_s

    def rig(self, table_id: str) -> Rig | None:
        with self.lock:
            return self.hardware(table_id).rig

    def required_rig(self, table_id: str) -> Rig:
        if rig := self.rig(table_id):
            return rig
        raise NotFound("no-rig", "This table has no rig. Calibrate it, or import one.")

    def health(self, table_id: str) -> Health | None:
        """None until a table with a rig has had samples."""
        with self.lock:
            scale = self.hardware(table_id).scale
            return scale.health(self.clock()) if scale else None

    def hearing(self, table_id: str) -> Hearing:
        with self.lock:
            rig = self.required_rig(table_id)
            return hearing(rig, self.hardware(table_id).scale, self.clock())

    def enrolling(self, table_id: str) -> int | None:
        """The slot that is waiting for a die to be rolled."""
        with self.lock:
            enrolment = self.hardware(table_id).enrolling(self.clock())
            return enrolment.slot if enrolment else None

    def calibrating(self, table_id: str) -> bool:
        with self.lock:
            return self.clock() < self.hardware(table_id).calibrating_until_s

    def calibrate_for(self, table_id: str, seconds: float) -> None:
        """Keep what the table's cells feel from its games, from now until `seconds` have passed."""
        with self.lock:
            self.hardware(table_id).calibrating_until_s = self.clock() + seconds
        self._changed()

    def adopt(self, node_id: str, table_id: str) -> None:
        with self._changing(table_id):
            node = self._node(node_id)
            self._stored.adopt(node_id, table_id)
            if node.table_id is None:
                for boot in node.boots.values():
                    if not node.is_waiting(boot):
                        self._stored.save_boot(node_id, boot.saved)
            self._transactions.on_failure(self.inventory.load)
            self.inventory.load()
            self.inventory.choose_usual_node(table_id, self.clock())

    def forget_node(self, node_id: str) -> None:
        with self._changing():
            if not self._node(node_id).online(self.clock()):
                self._transactions.on_commit(lambda: self._drop(node_id))
            self._stored.forget(node_id)

    def enrol_next_roll(self, table_id: str, slot: int | None) -> None:
        """Give `slot` to the next die rolled here that no table has. None stops waiting."""
        with self._changing(table_id):
            now_s = self.clock()
            self.hardware(table_id).enrolment = (
                None if slot is None else Enrolment(_checked(slot), now_s, now_s + ENROLLING_S)
            )

    def enrol(self, die_id: str, table_id: str, slot: int) -> None:
        """By id, which also moves a die from another table or slot."""
        with self._changing(table_id):
            if not any(view.id == die_id for view in self.dice()):
                raise NotFound("no-such-die", "No node has heard that die. Shake it awake.")
            known = self.inventory.dice.get(die_id)
            faces = known.faces if known else dice.PLAIN_FACES
            self._stored.save_die(StoredDie(die_id, table_id, _checked(slot), faces))

    def teach(self, die_id: str, faces: Sequence[int]) -> None:
        """`faces[n - 1]` is the number of the sticker on the die's own face `n`."""
        with self._changing():
            if tuple(sorted(faces)) != dice.PLAIN_FACES:
                raise Refusal("bad-faces", "Give each of the stickers 1 to 6 a face of its own.")
            self._stored.save_die(replace(self._enrolled(die_id), faces=tuple(faces)))

    def forget_die(self, die_id: str) -> None:
        with self._changing():
            self._stored.forget_die(self._enrolled(die_id).id)

    def set_rig(self, table_id: str, rig: Rig | None) -> None:
        with self._changing(table_id):
            self._stored.save_rig(table_id, dump_rig(rig) if rig else None)
            self._transactions.store.spool.clear(table_id)  # or the new rig would find it all again

    def amend_rig(self, table_id: str, changes: Mapping[str, object]) -> None:
        with self._changing(table_id):
            self.set_rig(table_id, amended(self.required_rig(table_id), changes))

    @contextmanager
    def _changing(self, table_id: str | None = None) -> Iterator[None]:
        with self._transactions.begin():
            if table_id is not None:
                self.table(table_id)
            yield
            self._transactions.on_commit(self.inventory.load)
            self._transactions.on_commit(self._changed)

    def _node(self, node_id: str) -> Node:
        if node_id not in self.inventory.nodes:
            raise NotFound(
                "no-such-node", "That node has not been heard. Check its power and link."
            )
        return self.inventory.nodes[node_id]

    def _drop(self, node_id: str) -> None:
        del self.inventory.nodes[node_id]

    def _enrolled(self, die_id: str) -> StoredDie:
        if die_id not in self.inventory.dice:
            raise NotFound("no-such-die", "That die is not enrolled at any table.")
        return self.inventory.dice[die_id]


def amended(rig: Rig, changes: Mapping[str, object]) -> Rig:
    try:
        return rig_file.amended(rig, changes)
    except ValueError as error:
        raise Refusal("malformed", f"That cannot be right: {error}.") from None


def no_such_table() -> NotFound:
    return NotFound("no-such-table", "There is no such table. Choose one in the lobby.")


def _checked(slot: int) -> int:
    if slot not in dice.SLOTS:
        raise Refusal("bad-slot", f"A table has dice slots 0 to {dice.SLOTS[-1]}.")
    return slot
