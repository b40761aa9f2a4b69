"""Lifelike games go through firmware, broker and host, and `trestle follow` reads the same."""

import json
import math
from contextlib import closing, contextmanager, suppress

import pytest
from click.testing import CliRunner

from tests.bench._following import lines_of
from tests.support.live_room import set_up_tables
from tests.support.processes import wait_for
from trestle.cli.main import main
from trestle.games.highway.referee.showing import PAUSED_S
from trestle.games.highway.rules import Piece, default_options
from trestle.games.highway.sim import Builder, habits_named, plan_game
from trestle.games.highway.sim.party import HighwayParty
from trestle.hosting.host import TICK_S, HostSettings, running_host
from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import default_rig, dump_rig
from trestle.sim.board import Broker, VirtualNode
from trestle.sim.plate import VirtualPlate
from trestle.store.clock import Clock

pytestmark = pytest.mark.slow

HABITS = ("brisk", "overlap", "setup", "any_seat", "steadying", "wrist", "clutter", "breath")
SEED, PLAYERS = 0, 2
NODE, EPOCH_S, BEHIND_S = "plate", 1_800_000_000.0, 0.35
CONNECTED_S, LONGEST_GAME_S = 5.0, 900.0
SAME_MM = 2  # a recording's times are rounded


class Room:
    """A plate's node and a host, joined by the embedded broker, on a clock that the test turns."""

    def __init__(self):
        self.now_s = 0.0
        self.host = self.node = self.table = None
        self.samples = []  # as the host had them
        self._read_s = 0.0

    def clock(self):
        return EPOCH_S + self.now_s

    def run_until(self, condition):
        devices = self.host.venue.devices
        while not condition():
            assert self.now_s < LONGEST_GAME_S, "the game is stuck"
            self.now_s += TICK_S
            self.node.run_until(self.now_s)
            self._let_the_host_catch_up(devices)
            self.host.tick()
            samples, self._read_s = devices.samples(NODE, self._read_s)
            self.samples.append(samples)

    def _let_the_host_catch_up(self, devices):
        since_s = self.clock() - BEHIND_S
        with suppress(AssertionError):  # the node may need more time of its own, to connect
            within_s = 5 if self._read_s else TICK_S
            wait_for(lambda: devices.samples(NODE, since_s)[1] > since_s, within_s, 0.0005)


@contextmanager
def game_on(plate, folder):
    room = Room()
    set_up_tables(folder, (NODE, []))
    with running_host(
        HostSettings("127.0.0.1", 0, 0), folder, Clock(room.clock, room.clock)
    ) as host:
        broker = Broker(host.broker.host, host.broker.port, host.broker.password)
        with closing(VirtualNode(NODE, cells=plate, broker=broker)) as node:
            room.host, room.node, room.table = host, node, host.venue.table("1")
            room.table.start(OWNER, "tokyo-highway", [""] * PLAYERS, {})
            yield room


def test_a_lifelike_game_with_collapses_ends_with_the_right_score(tmp_path):
    """The players answer questions and correct what is wrong. Any one fall may go unheard."""
    plate = VirtualPlate(default_rig(), SEED)
    with game_on(plate, tmp_path) as room:
        table = room.table
        party = HighwayParty(plate, plate.rig, table.view.game, SEED, [4, 7, 10], HABITS)
        tablet = Tablet(party, OWNER, "players")
        room.run_until(lambda: room.now_s > CONNECTED_S)
        room.run_until(lambda: tablet.act(room.now_s, table) or party.done)
        city, log = table.view.game.state, table.game.timeline.moves
    sensed = [entry.move["type"] for entry in log if not entry.by_hand]
    assert (city.finished, city.scores) == (True, party.plan.scores)
    assert {"collapse", "rebuilt"} <= set(sensed)
    assert party.entered_by_hand <= len(city.roads) / 3


def test_a_game_that_nobody_taps_has_the_roads_that_follow_reads_in_its_recording(tmp_path):
    """Right or wrong, they must be the same."""
    plate = VirtualPlate(default_rig(), SEED)
    end_s = play_with_a_fall(plate)
    with game_on(plate, tmp_path / "data") as room:
        room.run_until(lambda: room.now_s > end_s + 2 * PAUSED_S)
        live = lines_of(as_a_recording_ends(room))

    recorded = followed(room.samples, tmp_path)
    assert len(live) > PLAYERS
    assert list(map(shape, live)) == list(map(shape, recorded))
    for shown, read in zip(live, recorded, strict=True):
        assert all(math.dist(shown[end], read[end]) < SAME_MM for end in ("from_mm", "to_mm"))


def play_with_a_fall(plate):
    """Schedule a game's first ten roads, and return when they are built."""
    habits = habits_named(HABITS)
    city = plan_game(SEED, PLAYERS, default_options(), plate.rig, habits).final
    people = Builder(plate, SEED, habits=habits)
    people.time_s = CONNECTED_S
    people.set_up(city)
    for road in city.roads[PLAYERS:10]:
        people.build(road)
        if road.id == 5:
            people.finish()
            people.time_s += 2
            people.rebuild(city, people.knock_down([Piece("road", 3)]))
    people.finish()
    return people.time_s


def as_a_recording_ends(room):
    """An alarm that is still up is dropped, and a road that breaks a rule stands."""
    table = room.table
    while table.view.game.state.collapse:
        table.undo(OWNER)
    room.host.tick()
    if table.view.game.report.broken_rule:
        table.command(OWNER, {"type": "allow"})
    return table.view.game.state


def followed(samples, folder):
    file, rig = folder / "game.csv", folder / "rig.toml"
    rig.write_text(dump_rig(default_rig()))
    with write_recording(file) as write:
        for batch in samples:
            write(*batch)
    command = ["follow", str(file), "--rig", str(rig), "--players", str(PLAYERS), "--json"]
    return list(map(json.loads, CliRunner().invoke(main, command).stdout.splitlines()))


def shape(road):
    return road["player"], road["from_height"], road["to_height"], road["cars"]
