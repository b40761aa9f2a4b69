"""Taking what nodes send exactly once, and saying how far that has been committed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf

from trestle.devices import dice
from trestle.devices.black_box import BlackBox
from trestle.devices.inventory import Inventory, Recipient, TableHardware
from trestle.devices.node_clock import STEP_ABOVE_S, token_at
from trestle.devices.nodes import Boot, Node
from trestle.devices.scale import SPOOL_S, Scale
from trestle.protocol.messages import Ack, DieEvent, Heartbeat, SampleBatch, Sync
from trestle.refusals import Busy
from trestle.sensing.observation import Observation
from trestle.store.devices import StoredBoot, StoredDie
from trestle.store.spool import SpooledBatch
from trestle.store.transactions import Transactions

BOOTS_KEPT = 8
RETRY_DISK_S = 2.0
_DRIFT_S = 0.1
_CATCHING_UP_S = 60.0
_LONGEST_STOP_S = 30 * 86400


class Intake:
    """Any method may raise Busy or StorageFailed. The node then still holds what it sent."""

    def __init__(
        self,
        transactions: Transactions,
        inventory: Inventory,
        tables: Mapping[str, Recipient],
        black_box: BlackBox,
    ) -> None:
        self._black_box = black_box
        self._transactions = transactions
        self._store = transactions.store
        self._inventory = inventory
        self._tables = tables
        self._last_sightings: dict[str, dice.Sighting] = {}
        self._owed_acks: dict[Boot, Node] = {}
        self._may_catch_up = True

    def heartbeat(self, node_id: str, heartbeat: Heartbeat, link: str) -> Sync:
        with self._transactions.begin():
            node = self._inventory.meet(node_id)
            self._catch_up(node.boots.get(heartbeat.boot), heartbeat)
            boot = node.boots.get(heartbeat.boot) or self._new_boot(node, heartbeat)
            now_s, before = self._transactions.clock(), node.boot
            if not node.hear(boot, heartbeat, now_s):
                return Sync(token_at(now_s), self._godice_for(node, now_s))
            node.heartbeat, node.heard_s, node.link = heartbeat, now_s, link
            if node.table_id is not None and self._transactions.failed_s is None:
                self._inventory.choose_usual_node(node.table_id, now_s)
                if boot is not before or abs(boot.clock.offset_s - boot.saved.offset_s) > _DRIFT_S:
                    boot.saved = replace(boot.saved, offset_s=boot.clock.offset_s)
                    self._store.devices.save_boot(node.id, boot.saved)
            for die in heartbeat.dice:
                enrolled = self._inventory.dice.get(die.die)
                if enrolled and enrolled.table_id == node.table_id and die.battery is not None:
                    self._inventory.hardware[enrolled.table_id].batteries[die.die] = die.battery
            return Sync(token_at(now_s), self._godice_for(node, now_s))

    def event(self, node_id: str, event: DieEvent) -> Ack | None:
        with self._taking(node_id), self._transactions.begin():
            if (found := self._boot_of(node_id, event.boot)) is None:
                return None
            node, boot = found
            if self._is_next(boot, boot.events, event):
                boot.events = event.seq
                self._save(node)
                if node.table_id is not None:
                    sighting = dice.Sighting(node_id, event, boot.clock.event_time_s(event.t_ms))
                    self._deliver(self._tables[node.table_id], sighting)
        return boot.ack  # for repeats too, since acknowledgements get lost

    def samples(self, node_id: str, batch: SampleBatch) -> None:
        """Most batches show nothing, and so need no transaction."""
        with self._taking(node_id):
            if (found := self._boot_of(node_id, batch.boot)) is None:
                return
            node, boot = found
            self._owed_acks[boot] = node
            if not self._is_next(boot, boot.samples, batch):
                return
            boot.samples = batch.seq
            # A straggler from before a reboot is older than what the detector has seen since.
            if boot is node.boot:
                spooled = SpooledBatch(node_id, boot.clock.sample_time_s(batch.t_ms), batch.data)
                node.recent.append(spooled)
                if node.table_id is not None:
                    self._weigh(self._tables[node.table_id], spooled)

    def commit_samples(self) -> list[tuple[str, Ack]]:
        """Write every waiting batch in one go, and return each node's acknowledgement."""
        with self._transactions.begin():
            # A busy table may be in the middle of an observation, which they must not outrun.
            owed = {b: node for b, node in self._owed_acks.items() if not self._is_busy(node)}
            for boot, node in owed.items():
                del self._owed_acks[boot]
                self._save(node)
        return [(node.id, boot.ack) for boot, node in owed.items()]

    @contextmanager
    def _taking(self, node_id: str) -> Iterator[None]:
        with self._transactions.lock:
            node = self._inventory.nodes.get(node_id)
            table = self._tables.get(node.table_id or "") if node else None
            if table and table.busy:
                raise Busy("busy", "Its table is working something out.")
            try:
                yield
            except Exception as error:
                if table is None or isinstance(error, Busy):
                    raise
                self._inventory.hardware[table.id].scale = None
                table.halt()
                raise Busy("busy", "Its table has failed.") from error

    def _is_busy(self, node: Node) -> bool:
        table = self._tables.get(node.table_id or "")
        return table is not None and table.busy

    def _catch_up(self, boot: Boot | None, heartbeat: Heartbeat) -> None:
        """A node that outlived the host knows how long that was off, whatever the date says."""
        clock = self._transactions.clock
        says_s = boot.clock.event_time_s(heartbeat.t_ms) if boot else inf
        clock.settle(says_s)
        early = (
            boot and not boot.is_heard and self._may_catch_up and clock.running_s < _CATCHING_UP_S
        )
        if early and STEP_ABOVE_S < says_s - clock() < _LONGEST_STOP_S:
            clock.skip_to(says_s)
            self._may_catch_up = False
        # Whoever has not been heard yet has been silent only since the host started.
        if clock.running_s < _CATCHING_UP_S:
            for node in self._inventory.nodes.values():
                if node.boot and not node.boot.is_heard:
                    node.boot.heard_s = clock() - clock.running_s

    def _boot_of(self, node_id: str, boot_id: str) -> tuple[Node, Boot] | None:
        failed_s = self._transactions.failed_s
        if failed_s is not None and 0 <= self._transactions.clock() - failed_s < RETRY_DISK_S:
            return None
        node = self._inventory.nodes.get(node_id)
        boot = node.boots.get(boot_id) if node else None
        return (node, boot) if node and boot and not node.is_waiting(boot) else None

    def _is_next(self, boot: Boot, taken: int, message: DieEvent | SampleBatch) -> bool:
        dropped_some = message.seq == message.oldest > taken + 1
        if dropped_some and taken:
            boot.gap_s = self._transactions.clock()
        return dropped_some or message.seq == taken + 1

    def _new_boot(self, node: Node, heartbeat: Heartbeat) -> Boot:
        now_s = self._transactions.clock()
        # Boots are ordered by this time, so no two share it.
        first_s = max([now_s, *(each.saved.first_heard_s + 0.001 for each in node.boots.values())])
        boot = Boot(StoredBoot(heartbeat.boot, first_s, now_s - heartbeat.t_ms / 1000), now_s)
        node.boots[boot.id] = boot
        if len(node.boots) > BOOTS_KEPT:
            oldest = next(each for each in node.boots.values() if each is not node.boot)
            del node.boots[oldest.id]
            if node.table_id is not None:
                self._store.devices.forget_boot(node.id, oldest.id)
        return boot

    def _deliver(self, table: Recipient, sighting: dice.Sighting) -> None:
        die = self._inventory.dice.get(sighting.event.die)
        if die is None:
            self._enrol_if_wanted(table.id, sighting)
        elif die.table_id == table.id and not dice.is_echo(
            sighting, self._last_sightings.get(die.id)
        ):
            self._transactions.on_commit(partial(self._last_sightings.update, {die.id: sighting}))
            if table.senses == "dice" and sighting.at_s >= table.started_s:
                origin = f"{sighting.node_id}/{sighting.event.boot}/{sighting.event.seq}"
                table.observe(dice.signal(die, sighting), origin)

    def _enrol_if_wanted(self, table_id: str, sighting: dice.Sighting) -> None:
        hardware = self._inventory.hardware[table_id]
        wanted = hardware.enrolling(self._transactions.clock())
        if wanted and sighting.event.state == "rolled" and sighting.at_s > wanted.from_s:
            die = StoredDie(sighting.event.die, table_id, wanted.slot, dice.PLAIN_FACES)
            self._store.devices.save_die(die)
            hardware.enrolment = None
            self._transactions.on_commit(self._inventory.load)

    def _godice_for(self, node: Node, now_s: float) -> tuple[str, ...]:
        if node.table_id is None:
            return ()
        hardware = self._inventory.hardware[node.table_id]
        wanted = [die.id for die in hardware.dice]
        if hardware.enrolling(now_s):  # a GoDice tells of a roll only over a connection
            heard = dice.heard_by(hardware.nodes, now_s)
            strangers = heard.keys() - self._inventory.dice.keys()
            wanted += sorted(strangers, key=lambda die: (-(heard[die][1].rssi or -100), die))
        godice = [die_id for die_id in wanted if die_id.startswith("godice-")]
        hardware.holders = dice.spread(godice, hardware.nodes, hardware.holders, now_s)
        return tuple(die_id for die_id, holder in hardware.holders.items() if holder == node.id)

    def _weigh(self, table: Recipient, batch: SpooledBatch) -> None:
        hardware = self._inventory.hardware[table.id]
        if hardware.rig is None or table.halted:
            return
        found: list[Observation] = []
        if hardware.scale is None:
            with self._transactions.begin():
                spooled = self._store.spool.read(table.id)
            hardware.scale = Scale(hardware.rig)
            found = hardware.scale.replay(spooled, hardware.usual_node)
        found += hardware.scale.feed([batch], hardware.usual_node)
        if hardware.scale.newest_s < hardware.calibrating_until_s:
            return
        found = [each for each in found if each.at_s >= hardware.calibrating_until_s]
        if (senses := table.senses) == "weight":
            hardware.scale.unspooled.append(batch)
        if not found:
            return
        with self._transactions.begin():
            if senses == "weight":
                self._tell(table, hardware.scale, batch.node_id, found)
            elif senses is None:  # another game's dice may be rolling on the plate
                for observation in found:
                    self._black_box.hear(table, observation, in_game=False)

    def _tell(self, table: Recipient, scale: Scale, node_id: str, found: list[Observation]) -> None:
        last, fresh = dict(table.last_weighed), []
        for each in found:
            if each.at_s >= table.started_s and not scale.is_repeat(each, last):
                last[each.surface] = each
                fresh.append(each)
                if each.kind == "fall":
                    table.forewarn()

        def with_the_commit() -> None:
            # An observation and the samples behind it reach the disk together.
            if node := self._inventory.nodes.get(node_id):
                self._save(node)
            for observation in fresh:
                self._black_box.hear(table, observation, in_game=True)

        if any(each.change_g is not None for each in fresh):
            table.observe_aside(fresh, with_the_commit)
        elif fresh:  # an alarm is quick to judge, and must not wait for a thread
            with_the_commit()
            for observation in fresh:
                table.observe(observation)

    def _save(self, sender: Node) -> None:
        table_id = sender.table_id
        hardware = self._inventory.hardware[table_id] if table_id else None
        # The spool is shared by a table's nodes, so their counts must move with it.
        moved = [
            (node, boot)
            for node in (hardware.nodes if hardware else [sender])
            for boot in node.boots.values()
            if (boot.events, boot.samples) != (boot.saved.events, boot.saved.samples)
        ]
        for _, boot in moved:
            self._transactions.on_commit(boot.mark_saved)
            self._transactions.on_failure(boot.roll_back)
        if hardware and table_id and moved:
            self._transactions.on_failure(partial(setattr, hardware, "scale", None))
            for node, boot in moved:
                self._store.devices.save_boot(node.id, boot.stored())
            self._spool(table_id, hardware)

    def _spool(self, table_id: str, hardware: TableHardware) -> None:
        if (scale := hardware.scale) and scale.unspooled:
            batches, scale.unspooled = scale.unspooled, []
            newest_s = batches[-1].at_s
            if abs(newest_s - scale.trimmed_s) > SPOOL_S / 3:
                self._store.spool.trim(table_id, newest_s - SPOOL_S, newest_s + SPOOL_S)
                scale.trimmed_s = newest_s
            self._store.spool.add(table_id, batches)
