"""The demo's room: a table of each game, with virtual hardware and people to play on it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from random import Random

from trestle.hosting.demo_table import DemoTable
from trestle.hosting.host import TICK_S, Host, HostSettings, history_of, running_host
from trestle.play.access import OWNER, Caller
from trestle.play.seats import seats_of
from trestle.play.table import PATIENCE_S
from trestle.refusals import Refusal
from trestle.sensing.rig_file import default_rig
from trestle.sensing.sensors import DICE_SLOTS
from trestle.sim.board import Broker, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate
from trestle.store.clock import Clock
from trestle.web.pages.sandbox import add_sandboxes

DICE_NODE, PLATE_NODE = "virtual-dice", "virtual-plate"
TABLE_NAMES = ("Simulated dice", "Simulated plate", "Your table")
BEHIND_S = 0.7
REST_S = 45.0  # of real time, so that a program sees each game finished at any speed
HURRY = 20.0
GAMES_KEPT = 20
_GAMES_SEARCHED = 200
_YIELD_S = 0.002


class RoomClock(Clock):
    """Host and room share one time, so that both run fast together. Dates follow it too."""

    def __init__(self) -> None:
        self.elapsed_s = 0.0
        super().__init__(lambda: self.elapsed_s)
        self.date = self


@contextmanager
def running_demo(
    settings: HostSettings,
    folder: Path,
    seed: int,
    real_clock: Callable[[], float] = time.monotonic,
) -> Iterator["DemoRoom"]:
    """Time passes only with each `step`. `real_clock` times visits, and rests between games."""
    clock, sandboxes = RoomClock(), list[DemoTable]()
    add_pages = partial(add_sandboxes, tables=sandboxes)
    with running_host(settings, folder, clock, Random(seed), add_pages) as host:
        host.venue.wait_until_open(PATIENCE_S)
        with closing(DemoRoom(host, clock, sandboxes, seed, real_clock)) as room:
            yield room


class DemoRoom:
    """Its nodes reach the host through the broker, as real ones do."""

    def __init__(
        self,
        host: Host,
        clock: RoomClock,
        tables: list[DemoTable],
        seed: int,
        real_clock: Callable[[], float],
    ) -> None:
        """It keeps `tables` filled."""
        self.host, self.clock, self.tables = host, clock, tables
        self._venue = venue = host.venue
        self._devices = venue.devices
        self._real_clock = real_clock
        for name in TABLE_NAMES[len(venue.tables()) :]:
            venue.add_table(OWNER, name)
        self._tables = dice_table, plate_table = venue.tables()[:2]
        venue.rename_table(OWNER, dice_table.id, TABLE_NAMES[0])

        radio, rig = VirtualRadio(seed), default_rig()
        self.dice = dice = [radio.add_pixels(face=slot + 1) for slot in range(DICE_SLOTS)]
        plate = VirtualPlate(rig, seed)
        self._devices.set_rig(plate_table.id, rig)
        broker = Broker(host.broker.host, host.broker.port, host.broker.password or "")
        boot_seed = int(venue.clock())  # a kept demo has seen the boot ids of its earlier runs
        self._nodes = (
            VirtualNode(DICE_NODE, radio=radio, broker=broker, seed=boot_seed),
            VirtualNode(PLATE_NODE, cells=plate, broker=broker, seed=boot_seed),
        )
        self._players = players = Caller(f"regulars of {venue.owner_token}")
        for sense, table, pieces in (("weight", plate_table, plate), ("dice", dice_table, dice)):
            shown = [(g, g.demo) for g in venue.games.values() if g.senses == sense and g.demo]
            self.tables += [
                DemoTable(table, players, game, resolve_name(demo), pieces, seed, real_clock)
                for game, demo in shown[:1]
            ]
        self._set_up = self._opened = False
        self._resting_s = real_clock()
        self._games: list[str] = []

    def step(self) -> None:
        self.clock.elapsed_s += TICK_S
        for node in self._nodes:
            node.run_until(self.clock.elapsed_s)
        self._set_up = self._set_up or self._set_up_hardware()
        if self._set_up:
            self._play()
        self.host.tick()
        life_s = time.monotonic() + TICK_S  # never slower than life, whatever the host does
        while self._host_is_behind() and time.monotonic() < life_s:
            time.sleep(_YIELD_S)

    def speed(self, usual: float) -> float:
        """A visitor gets real time, and never waits for virtual players to finish something."""
        visited = [table for table in self.tables if table.visited]
        if not (self._opened and all(table.ready for table in visited)):
            return max(usual, HURRY)
        return min(usual, 1.0) if visited else usual

    def _host_is_behind(self) -> bool:
        """At speed, the room waits for its messages to be taken rather than bury the host."""
        if not self._set_up:
            return True
        since_s = self._venue.clock() - BEHIND_S
        known = any(node.id == PLATE_NODE for node in self._devices.nodes())
        return known and self._devices.samples(PLATE_NODE, since_s)[1] == since_s

    def close(self) -> None:
        for node in self._nodes:
            node.close()

    def _play(self) -> None:
        present = self._venue.tables()  # the owner may have removed one
        self.tables[:] = [each for each in self.tables if each.table in present]
        for table in self.tables:
            table.act(self.clock.elapsed_s)
        self._opened = self._opened or all(table.ready for table in self.tables)
        self._play_on()
        games = [game.id for table in self._tables if (game := table.view.game)]
        if games != self._games:
            self._games = games
            self._forget_old_games()

    def _play_on(self) -> None:
        """The tables rest together, so that there is a time when every game is finished."""
        left_alone = [table for table in self.tables if not table.visited]
        over = [table for table in left_alone if table.is_over]
        if not over or any(table.is_playing for table in left_alone):
            self._resting_s = self._real_clock()
        elif self._real_clock() - self._resting_s >= REST_S:
            for table in over:
                table.play_on()

    def _forget_old_games(self) -> None:
        """Only the virtual players' own."""
        with self._venue.transactions.store.past_games() as games:
            ended = games.ended(None, _GAMES_SEARCHED)
        history = history_of(self._venue)
        for game in [game for game in ended if seats_of(game, self._players)][GAMES_KEPT:]:
            with suppress(Refusal):
                history.delete(game.id)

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
        for slot, die in enumerate(self.dice):
            if die.id in present and not present[die.id].enrolled:
                self._devices.enrol(die.id, self._tables[0].id, slot)
        health = self._devices.health(self._tables[1].id)
        return health is not None and health.trusted
