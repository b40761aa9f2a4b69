"""Between a table's game and its nodes: when to listen for dice, the buzzer and the button."""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from trestle.links.exchange import Exchange, Link
from trestle.play.access import OWNER
from trestle.play.table import Table
from trestle.play.table_view import TableView
from trestle.play.venue import Venue
from trestle.protocol import wire
from trestle.protocol.messages import Heartbeat, Sync
from trestle.refusals import Refusal
from trestle.sdk import News

STALE_PRESS_S = 3.0


@dataclass
class _Told:
    link: Link
    sync: Sync
    boot: str
    presses: int
    alarm_s: float | None = None  # since when the players have been asked about a fall


class NodeOrders:
    """Adds the game's wishes to each sync, and repeats the last one at once when they change."""

    def __init__(self, venue: Venue, exchange: Exchange) -> None:
        self._devices = venue.devices
        self._venue = venue
        self._told: dict[str, _Told] = {}  # by device
        exchange.amend_sync = self._answer
        venue.watch(self._watch)

    def _answer(self, link: Link, device: str, heartbeat: Heartbeat, sync: Sync) -> Sync:
        with self._devices.lock:
            node = self._devices.inventory.nodes.get(device)
            if node is None or node.table_id is None or heartbeat.scan_percent is None:
                self._told.pop(device, None)
                return sync
            table, told = self._venue.table(node.table_id), self._told.get(device)
            if told is None or told.boot != heartbeat.boot:
                # What was pressed before we knew this boot may have been counted already.
                told = self._told[device] = _Told(link, sync, heartbeat.boot, heartbeat.presses)
            pressed, told.presses = (
                heartbeat.presses > told.presses,
                max(heartbeat.presses, told.presses),
            )
            told.link, told.sync = link, self._orders(table, told, sync)
            if pressed and self._answers_the_alarm(heartbeat, told):
                self._press(table)
            return told.sync

    def _watch(self, view: TableView, _news: tuple[News, ...]) -> None:
        with self._devices.lock, suppress(Refusal):  # the table may just have been removed
            for node in self._devices.hardware(view.id).nodes:
                if told := self._told.get(node.id):
                    orders = self._orders(self._venue.table(view.id), told, told.sync)
                    if orders != told.sync:
                        told.sync = orders
                        told.link.send(node.id, *wire.encode(orders))

    def _orders(self, table: Table, told: _Told, sync: Sync) -> Sync:
        stage = table.scene.stage
        if stage not in ("check", "alarm"):
            told.alarm_s = None
        elif told.alarm_s is None:
            told.alarm_s = self._devices.clock()
        # Between games it listens too: for the dice's charge, and for the next game's first roll.
        weighing = table.has_weighing_game or self._devices.calibrating(table.id)
        scan = not weighing or self._devices.enrolling(table.id) is not None
        return replace(sync, scan=scan, alarm=stage == "alarm")

    def _answers_the_alarm(self, heartbeat: Heartbeat, told: _Told) -> bool:
        """A press that was made before the alarm, or was held up, is about something else."""
        if told.alarm_s is None or heartbeat.pressed_t_ms is None:
            return False
        age_s = (heartbeat.t_ms - heartbeat.pressed_t_ms) / 1000
        return age_s <= min(STALE_PRESS_S, self._devices.clock() - told.alarm_s)

    def _press(self, table: Table) -> None:
        game = table.view.game
        if game and game.report and (command := game.report.all_clear):
            with suppress(Refusal):  # a phone was quicker
                table.command(OWNER, command)
