"""One host on Mosquitto, with fifty tables in mid-game and seven pages open on each.

Latency is from the firmware sending a settled die at table 1 to that table's TV stream. The host
has one core, and everything else the others. Linux only.
"""

import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import click
import psutil

from tests.bench._games import highway_opening, railroad_opening, worst_city
from tests.bench._pages import open_pages, open_stream
from tests.bench._remote_table import RemoteTable
from tests.bench._wiretap import percentile_ms, wiretap
from tests.support import programs
from tests.support.evening import GAMES
from tests.support.figures import json_option, report
from tests.support.live_room import LiveRoom, set_up_tables
from tests.support.processes import HostProcess, Mosquitto
from trestle.games.highway.sim.habits import MIXES, SINGLE_HABITS
from trestle.games.highway.sim.party import HighwayParty
from trestle.games.railroad.sim.party import RailroadParty
from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER, Caller
from trestle.play.venue import Venue
from trestle.sdk import Sensors
from trestle.sensing.rig_file import default_rig
from trestle.sensing.sensors import DieStatus
from trestle.sim.board import Broker, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate
from trestle.store.store import Store

CORES = sorted(os.sched_getaffinity(0))
SERVICE = Path(__file__).parents[2] / "host" / "deploy" / "trestle.service"
AS_A_SERVICE = dict(re.findall(r"(?m)^Environment=(MALLOC\w+|GLIBC\w+)=(.*)", SERVICE.read_text()))
PLAYERS = 4
PAGES = ("tv", *(f"seats/{seat}" for seat in range(PLAYERS)), "overlay", "tv")
STEP_S = 0.1
STEPS_PER_THROW = 4
THINKING_S = 25  # between one player's taps, which makes a game last under twenty minutes
STAGGER_S = 0.15  # between tables setting to work


@contextmanager
def on_cores(cores):
    """Processes that start meanwhile stay on these. Real nodes take no time from their host."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    yield
    os.sched_setaffinity(0, before)


def caller_at(number):
    return Caller(f"the-tablet-at-table-{number}")


def seed_of(number):
    return number % 3  # planning a city takes a while, so tables share plans


def prepare(folder, dice):
    """Odd tables play Railroad Ink, and even ones Tokyo Highway."""
    set_up_tables(folder, *((f"node-{n}", [die.id for die in dice[n]]) for n in dice))
    with closing(Store(folder)) as store:
        store.connection.execute("PRAGMA synchronous = OFF")
        for number, table in enumerate(Venue(store, GAMES).tables(), 1):
            if dice[number]:
                game, moves = "railroad-ink", railroad_opening(PLAYERS, 3, seed_of(number))
            else:
                game, moves = "tokyo-highway", highway_opening(PLAYERS, 12, seed_of(number))
            table.start(OWNER, game, [""] * PLAYERS, {})
            for seat in range(PLAYERS):
                table.claim(caller_at(number), seat)
            for move in moves:
                table.play(OWNER, move)


class Cafe:
    def __init__(self, running, mosquitto, tables, habits=()):
        folder = Path(running.enter_context(TemporaryDirectory()))
        numbers = range(1, tables + 1)
        radios = {n: VirtualRadio(seed=n) for n in numbers if n % 2}
        dice = {n: [radios[n].add_pixels() for _ in range(4 * (n % 2))] for n in numbers}
        plates = {n: VirtualPlate(default_rig(), n) for n in numbers if not n % 2}
        names = [f"node-{n}" for n in numbers]
        prepare(folder / "data", dice)
        self.broker = running.enter_context(Mosquitto(mosquitto, folder / "mq", [*names, "flood"]))
        with on_cores(CORES[:1]):
            self.host = running.enter_context(
                HostProcess(
                    folder / "data", "--broker", self.broker.url, env=os.environ | AS_A_SERVICE
                )
            )
        pages = [(f"/tables/{n}/{at}/stream", caller_at(n).token) for n in numbers for at in PAGES]
        self.close_pages = running.enter_context(open_pages(self.host.port, pages))
        database = f"{(folder / 'data' / 'trestle.db').as_uri()}?mode=ro"
        self.database = running.enter_context(closing(sqlite3.connect(database, uri=True)))
        self.sent = running.enter_context(wiretap(set(names)))
        self.probe_dice, self._throws = dice[1], count()

        self._dice, self._plates, self._games, self._habits = dice, plates, count(tables), habits
        listed = self.host.ask("GET", "/tables")[1:]
        self._seated = [self._sit_down(table, seed_of(int(table["id"]))) for table in listed]
        self.room = running.enter_context(closing(LiveRoom()))
        for n, name in zip(numbers, names, strict=True):
            broker = Broker("127.0.0.1", self.broker.port, self.broker.passwords[name])
            self.room.nodes.append(
                VirtualNode(name, radio=radios.get(n), cells=plates.get(n), broker=broker)
            )

    def _sit_down(self, listed, seed):
        n = int(listed["id"])
        statuses = tuple(DieStatus(slot, True, None) for slot in range(len(self._dice[n])))
        sensors = Sensors(statuses, default_rig(), True)
        table = RemoteTable(self.host, self.database, listed, sensors)
        party = (
            RailroadParty(self._dice[n], PLAYERS, n + seed, THINKING_S)
            if self._dice[n]
            else HighwayParty(
                self._plates[n], default_rig(), table.view.game, seed, [14], self._habits
            )
        )
        return table, Tablet(party, caller_at(n), "tablet")

    def _play_again(self):
        """One table at a time, so that a long run keeps the room full."""
        for index, (table, _) in enumerate(self._seated):
            if table.has_ended:
                listed = self.host.ask("POST", f"/tables/{table.id}/rematch")
                self._seated[index] = self._sit_down(listed, seed_of(next(self._games)))
                return

    def play(self, seconds):
        """Returns the probe's rolls that were sent meanwhile."""
        earlier, end_s = set(self.sent), self.room.now_s + seconds
        while self.room.now_s < end_s:
            throw = next(self._throws)
            # The fourth die stays where it is, so the roll never locks.
            self.probe_dice[throw % 3].roll(throw // 3 % 6 + 1, seconds=0.7)
            if throw % 5 == 0:
                self._play_again()
            under_way = self._seated[: int(self.room.now_s / STAGGER_S)]
            for turn in range(STEPS_PER_THROW):
                for table, tablet in under_way[turn::STEPS_PER_THROW]:
                    tablet.act(self.room.now_s, table)
                self.room.step_in_turn(STEP_S)
        return [
            each
            for key, each in self.sent.items()
            if key not in earlier and each.device == "node-1" and each.said["state"] == "rolled"
        ]

    def latencies_s(self, rolls, lines):
        slots = {die.id: slot for slot, die in enumerate(self.probe_dice)}
        for roll in rolls:
            mark = rf"data-slot=\"{slots[roll.said['die']]}\" data-face=\"{roll.said['face']}\""
            shown = (at_s for at_s, line in lines if at_s > roll.at_s and mark.encode() in line)
            # A face that a newer one overtook counts as late until the last line.
            yield next(shown, lines[-1][0]) - roll.at_s

    def lost(self):
        """Of all that the nodes have sent so far, what is not committed a little later."""
        due = list(self.sent.values())
        self.room.run(1.5, STEP_S)
        logged = {row[0] for row in self.database.execute("SELECT origin FROM entries")}
        taken = dict(self.database.execute("SELECT node_id, samples FROM boots WHERE gap_s ISNULL"))
        return len(due), sum(
            f"{each.device}/{each.said['boot']}/{each.said['seq']}" not in logged
            if each.kind == "event"
            else each.said["seq"] > taken.get(each.device, 0)
            for each in due
        )

    @contextmanager
    def undoing(self):
        """At a further table, the dearest city that the rules allow is undone move by move."""
        table = f"/tables/{self.host.ask('POST', '/tables', {'name': ''})['id']}"
        new = {"game": "tokyo-highway", "players": ["", ""], "options": {"variant": "missions"}}
        self.host.ask("POST", f"{table}/game", new)
        with ThreadPoolExecutor(1) as guest:
            built = guest.submit(
                lambda: [self.host.ask("POST", f"{table}/moves", m) for m in worst_city()]
            )
            while not built.done():
                self.play(0.4)
            done = Event()

            def undo():
                for _ in built.result():
                    self.host.ask("POST", f"{table}/undo")
                    if done.wait(0.1):
                        return

            undone = guest.submit(undo)
            yield
            done.set()
        undone.result()

    @contextmanager
    def pestered(self, mosquitto):
        """A node that sends as fast as it can, and a phone at table 1 that reads nothing."""
        publisher = Path(mosquitto).parents[1] / "bin" / "mosquitto_pub"
        login = ["-u", "flood", "-P", self.broker.passwords["flood"]]
        address = ["-h", "127.0.0.1", "-p", str(self.broker.port)]
        message = ["-t", "trestle/v1/flood/event", "-m", "{}", "--repeat", "1000000000"]
        with open_stream(self.host.port, "/tables/1/seats/0/stream", caller_at(1).token):
            flood = subprocess.Popen([publisher, *login, *address, *message])
            os.setpriority(os.PRIO_PROCESS, flood.pid, 19)  # a real one has a processor of its own
            try:
                yield
            finally:
                flood.kill()
                flood.wait()


def measure_one_table(mosquitto):
    with ExitStack() as running:
        cafe = Cafe(running, mosquitto, tables=1)
        cafe.play(2.5)
        rolls = cafe.play(6)
        cafe.room.run(0.3)
        return percentile_ms(list(cafe.latencies_s(rolls, cafe.close_pages()[1])), 50)


def measure_venue(mosquitto, tables, seconds, habits):
    with ExitStack() as running:
        cafe = Cafe(running, mosquitto, tables, habits)
        process = psutil.Process(cafe.host.process.pid)
        cafe.play(tables * STAGGER_S)
        began_s, began_cpu_s = cafe.room.now_s, sum(process.cpu_times()[:2])
        rolls, rss_mb = [], [process.memory_info().rss / 1e6]
        for _ in range(4):
            rolls += cafe.play(seconds / 4)
            rss_mb.append(process.memory_info().rss / 1e6)
        cores = (sum(process.cpu_times()[:2]) - began_cpu_s) / (cafe.room.now_s - began_s)
        tables = len(cafe.host.ask("GET", "/tables"))
        with cafe.undoing():
            undo_rolls = cafe.play(6)
        with cafe.pestered(mosquitto):
            pestered_rolls = cafe.play(5)
        messages, lost = cafe.lost()
        pages, lines = cafe.close_pages()
        latencies_s = list(cafe.latencies_s(rolls, lines))
        undo_s = list(cafe.latencies_s(undo_rolls, lines))
        flooded_s = list(cafe.latencies_s(pestered_rolls, lines))
        return {
            "tables": tables,
            "pages": pages,
            "messages": messages,
            "lost": lost,
            "p50_ms": percentile_ms(latencies_s, 50),
            "p99_ms": percentile_ms(latencies_s, 99),
            "flooded_p50_ms": percentile_ms(flooded_s, 50),
            "flooded_max_ms": round(1000 * max(flooded_s)),
            "undo_p50_ms": percentile_ms(undo_s, 50),
            "undo_max_ms": round(1000 * max(undo_s)),
            "rss_mb": round(max(rss_mb)),
            "rss_mb_by_quarter": [round(each) for each in rss_mb],
            "host_cores": round(cores, 2),
        }


@click.command(help=__doc__)
@click.option("--tables", default=50)
@click.option("--seconds", default=16, help="How long to measure the full room.")
@click.option(
    "--habit",
    "habits",
    multiple=True,
    type=click.Choice([*MIXES, *SINGLE_HABITS]),
    metavar="NAME",
    help="Of those at the plates, such as `evening`. With none they are careful.",
)
@json_option
def bench(tables, seconds, habits, as_json):
    mosquitto = programs.find("mosquitto") or sys.exit(programs.how_to_get("mosquitto"))
    with on_cores(CORES[1:] or CORES):
        one_table_p50_ms = measure_one_table(mosquitto)
        figures = measure_venue(mosquitto, tables, seconds, habits)
    report(figures | {"one_table_p50_ms": one_table_p50_ms}, as_json)
