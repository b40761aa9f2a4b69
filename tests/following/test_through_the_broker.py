"""A lifelike game goes through firmware, broker and host, and `trestle follow` reads the same."""

import json
import math
from contextlib import closing, suppress
from itertools import count

from click.testing import CliRunner

from tests.bench._following import grade_roads, lines_of
from tests.bench._onlooker import LINGERS_S, Onlooker
from tests.support.live_room import set_up_tables
from tests.support.processes import wait_for
from trestle.cli.host import TICK_S, HostSettings, running_host
from trestle.cli.main import main
from trestle.games.rules import IllegalMove
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import default_rig, dump_rig
from trestle.sim.board import Broker, VirtualNode
from trestle.sim.hands import simulate_game
from trestle.tables.access import OWNER

HABITS = ("brisk", "overlap", "setup", "steadying", "wrist", "clutter", "breath", "collapses")
NODE, EPOCH_S, BEHIND_S = "plate", 1_800_000_000.0, 0.35
SAME_MM = 10  # a collapse that the players confirm settles the roads before it


class Room:
    def __init__(self, game):
        self.game = game
        self.onlooker = Onlooker(game)
        self.now_s = 0.0

    def clock(self):
        return EPOCH_S + self.now_s

    def play(self, host, write):
        """Returns the city at the end, and writes the samples as the host had them."""
        table, devices, read_s = host.venue.table("1"), host.venue.devices, 0.0
        table.start(OWNER, "tokyo-highway", [""] * self.game.city.players, {})
        broker = Broker(host.broker.host, host.broker.port, host.broker.password)
        with closing(VirtualNode(NODE, cells=self.game.plate, broker=broker)) as node:
            while self.now_s < self.game.end_s + LINGERS_S:
                self.now_s += TICK_S
                node.run_until(self.now_s)
                self._let_the_host_catch_up(devices, streaming=bool(read_s))
                host.tick()
                samples, read_s = devices.samples(NODE, read_s)
                write(*samples)
                self._look_at(table)
        return table.view.game.state

    def _let_the_host_catch_up(self, devices, streaming):
        since_s = self.clock() - BEHIND_S
        with suppress(AssertionError):  # the node may need more time of its own, to connect
            within_s = 5 if streaming else TICK_S
            wait_for(lambda: devices.samples(NODE, since_s)[1] > since_s, within_s, 0.0005)

    def _look_at(self, table):
        command = self.onlooker.look(self.now_s, table.view.game.state, table.view.game.referee)
        if command and command["type"] != "correct":  # a recording gets no such help
            with suppress(IllegalMove):
                table.command(OWNER, command)


def test_a_live_game_with_a_collapse_has_the_roads_of_its_recording(tmp_path):
    games = (simulate_game(seed, HABITS, players=2) for seed in count())
    game = next(game for game in games if any(fall.kind != "car" for fall in game.falls))
    room, file, rig = Room(game), tmp_path / "game.csv", tmp_path / "rig.toml"
    set_up_tables(tmp_path / "data", (NODE, []))
    with (
        running_host(HostSettings("127.0.0.1", 0, 0), tmp_path / "data", room.clock) as host,
        write_recording(file) as write,
    ):
        live = lines_of(room.play(host, write))
    assert room.onlooker.counts["ended_unasked"] > 0

    rig.write_text(dump_rig(default_rig()))
    command = ["follow", str(file), "--rig", str(rig), "--players", "2", "--json"]
    recorded = list(map(json.loads, CliRunner().invoke(main, command).output.splitlines()))
    assert list(map(shape, live)) == list(map(shape, recorded))
    for shown, read in zip(live, recorded, strict=True):
        assert all(math.dist(shown[end], read[end]) < SAME_MM for end in ("from_mm", "to_mm"))
    graded = grade_roads(live, game.truth["roads"])
    assert graded["right"] >= 0.9 * graded["roads"]


def shape(road):
    return road["player"], road["from_height"], road["to_height"], road["cars"]
