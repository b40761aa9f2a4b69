"""The demo's room: a table of each game, with virtual hardware and people to play on it."""

from dataclasses import dataclass
from pkgutil import resolve_name
from secrets import token_hex

from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER, Caller
from trestle.play.table import Table
from trestle.play.venue import Venue
from trestle.sdk.demo import Demo
from trestle.sensing.rig_file import default_rig
from trestle.sensing.sensors import DICE_SLOTS
from trestle.sim.board import Broker, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate

DICE_NODE, PLATE_NODE = "virtual-dice", "virtual-plate"
TABLE_NAMES = ("Simulated dice", "Simulated plate", "Your table")
BEHIND_S = 0.7


@dataclass
class _Regulars:
    """They play one game by themselves, and then any rematch that a visitor asks of them."""

    table: Table
    caller: Caller
    game_id: str
    demo: Demo
    pieces: object  # the virtual dice, or the plate
    seed: int
    playing: tuple[str, Tablet] | None = None

    def sit_down(self) -> None:
        game = self.table.view.game
        if game is None or game.finished:
            self.table.start(OWNER, self.game_id, [""] * self.demo.players, self.demo.options)
            for seat in range(self.demo.players):
                self.table.claim(self.caller, seat)

    def act(self, now_s: float) -> None:
        game = self.table.view.game
        if game is None or not self.table.seats_of(self.caller):
            return
        if self.playing is None or self.playing[0] != game.id:
            self.seed += self.playing is not None
            party = self.demo.gather(self.pieces, game, self.seed)
            self.playing = game.id, Tablet(party, self.caller, token_hex())
        self.playing[1].act(now_s, self.table)


class DemoRoom:
    """Its nodes reach the host through the broker, as real ones do."""

    def __init__(self, venue: Venue, broker: Broker, seed: int) -> None:
        self._venue = venue
        self._devices = venue.devices
        for name in TABLE_NAMES[len(venue.tables()) :]:
            venue.add_table(OWNER, name)
        self._tables = dice_table, plate_table = venue.tables()[:2]
        venue.rename_table(OWNER, dice_table.id, TABLE_NAMES[0])

        radio, rig = VirtualRadio(seed), default_rig()
        self._dice = dice = [radio.add_pixels(face=slot + 1) for slot in range(DICE_SLOTS)]
        plate = VirtualPlate(rig, seed)
        self._devices.set_rig(plate_table.id, rig)
        boot_seed = int(venue.clock())  # a kept demo has seen the boot ids of its earlier runs
        self._nodes = (
            VirtualNode(DICE_NODE, radio=radio, broker=broker, seed=boot_seed),
            VirtualNode(PLATE_NODE, cells=plate, broker=broker, seed=boot_seed),
        )
        people = Caller(f"regulars of {venue.owner_token}")
        self._regulars = []
        for sense, table, pieces in (("dice", dice_table, dice), ("weight", plate_table, plate)):
            shown = [(g.rules.id, g.demo) for g in venue.games.values() if g.senses == sense]
            self._regulars += [
                _Regulars(table, people, game_id, resolve_name(demo), pieces, seed)
                for game_id, demo in shown
                if demo
            ][:1]
        for regulars in self._regulars:
            regulars.sit_down()
        self._set_up = False

    def run_until(self, now_s: float) -> None:
        for node in self._nodes:
            node.run_until(now_s)
        self._set_up = self._set_up or self._set_up_hardware()
        if self._set_up:
            for regulars in self._regulars:
                regulars.act(now_s)

    def host_is_behind(self) -> bool:
        """At speed, the room waits for its messages to be taken rather than bury the host."""
        if not self._set_up:
            return True
        since_s = self._venue.clock() - BEHIND_S
        known = any(node.id == PLATE_NODE for node in self._devices.nodes())
        return known and self._devices.samples(PLATE_NODE, since_s)[1] == since_s

    def close(self) -> None:
        for node in self._nodes:
            node.close()

    def _set_up_hardware(self) -> bool:
        """Do on the devices page what an owner would. Returns whether all is ready."""
        now_s = self._venue.clock()
        online = {node.id: node for node in self._devices.nodes() if node.online(now_s)}
        present = {die.id: die for die in self._devices.dice() if die.present}
        if not ({DICE_NODE, PLATE_NODE} <= online.keys() and len(present) >= DICE_SLOTS):
            return False
        for node, table in zip(self._nodes, self._tables, strict=True):
            if online[node.device].table_id != table.id:
                self._devices.adopt(node.device, table.id)
        for slot, die in enumerate(self._dice):
            if die.id in present and not present[die.id].enrolled:
                self._devices.enrol(die.id, self._tables[0].id, slot)
        health = self._devices.health(self._tables[1].id)
        return health is not None and health.trusted
