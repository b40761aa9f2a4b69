"""Real processes, killed and starved while both games are being played."""

import resource
from collections import Counter
from contextlib import ExitStack, closing
from random import Random

import pytest

from tests.support.live_room import ENTRANCES, LiveRoom, set_up_tables
from tests.support.processes import HostProcess, Mosquitto
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import Broker, PtyBridge, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate
from trestle.store import database
from trestle.store.games import StoredGames

pytestmark = pytest.mark.slow

FACES = [3, 5, 2, 6]
MASSES_G = [5, 3]  # together too light for a building, which would be a move


class Lead:
    """A USB cable whose port keeps its name when it is pulled and put back."""

    def __init__(self, node, path):
        self.node, self.path, self.noise = node, path, b""
        self._chance = Random(1)
        self.plug_in()

    def plug_in(self):
        self.bridge = PtyBridge(self.node.cable)
        self.path.symlink_to(self.bridge.path)

    def pull(self):
        self.path.unlink()
        self.bridge.close()
        self.bridge = None

    def pump(self):
        self.node.cable.plugged = self.bridge is not None
        if self.bridge:
            waiting = self.node.cable.to_host
            if self._chance.random() < 0.3:
                waiting[len(waiting) // 2 : len(waiting) // 2] = self.noise
            self.bridge.pump()


class Night:
    """Railroad Ink at table 1 and Tokyo Highway at table 2, over one kind of link."""

    def __init__(self, folder, running, link, mosquitto=None):
        radio, self.plate = VirtualRadio(seed=1), VirtualPlate(default_rig(), 1, room="calm")
        self.dice = [radio.add_pixels() for _ in FACES]
        hardware = {"dice": {"radio": radio}, "plate": {"cells": self.plate}}
        set_up_tables(folder / "data", ("dice", [die.id for die in self.dice]), ("plate", []))
        self.room = running.enter_context(closing(LiveRoom()))
        if link == "serial":
            self.room.nodes += [VirtualNode(name, **parts) for name, parts in hardware.items()]
            self.leads = [Lead(node, folder / node.device) for node in self.room.nodes]
            self.room.after_each_step += [lead.pump for lead in self.leads]
            flags = [f"--serial={lead.path}" for lead in self.leads]
        elif link == "mosquitto":
            self.broker = running.enter_context(Mosquitto(mosquitto, folder / "broker", hardware))
            flags = ["--broker", self.broker.url]
        else:
            flags = []
        self.host = running.enter_context(HostProcess(folder / "data", *flags))
        for name, parts in hardware.items() if link != "serial" else ():
            password = self.broker.passwords[name] if flags else self.host.broker_password
            broker = Broker("127.0.0.1", self.host.mqtt_port, password)
            self.room.nodes.append(VirtualNode(name, broker=broker, **parts))
        self.host.ask("POST", "/tables/1/game", {"game": "railroad-ink", "players": ["Ann"]})
        self.host.ask("POST", "/tables/2/game", {"game": "tokyo-highway", "players": ["", ""]})
        for move in ENTRANCES:
            self.host.ask("POST", "/tables/2/moves", move)
        self.room.run(3)  # for the plate to find its level
        self.room.run_until(
            lambda: self.table(2)["referee"]["following"] and not self.table(1)["notices"]
        )

    def table(self, number):
        return self.host.ask("GET", f"/tables/{number}")

    def logged(self, number, kind):
        game_id = self.table(number)["game_id"]
        with database.reading(self.host.folder / "trestle.db") as connection:
            return [
                each.body for each in StoredGames(connection).entries(game_id) if each.kind == kind
            ]

    def play_through(self, fault, repair):
        """Some of the action comes before the fault, and the rest while it lasts."""
        for die, face, seconds in zip(self.dice, FACES, (0.7, 0.7, 2.5, 2.5), strict=True):
            die.roll(face, seconds)
        for mass_g, after_s in zip(MASSES_G, (0.3, 3.3), strict=True):
            self.plate.put_down(self.plate.now_s + after_s, mass_g, (0, 0), press_g=0)
        self.room.run(1.5)
        fault()
        self.room.run(2.5)
        repair()
        self.room.run_until(lambda: self.table(1)["moves"] and len(self.logged(2, "weight")) >= 2)
        self.room.run_until(lambda: not self.table(1)["notices"] + self.table(2)["notices"])

        rolled = Counter(
            (each["slot"], each["face"])
            for each in self.logged(1, "die")
            if each["state"] == "rolled"
        )
        assert rolled == Counter(enumerate(FACES))
        assert [each["move"]["faces"] for each in self.logged(1, "move")] == [FACES]
        assert [round(each["change_g"]) for each in self.logged(2, "weight")] == MASSES_G
        assert self.table(2)["moves"] == len(ENTRANCES)
        assert "Traceback" not in self.host.log.read_text()


@pytest.fixture
def night(tmp_path):
    with ExitStack() as running:
        yield lambda *link: Night(tmp_path, running, *link)


def test_killing_the_host_and_its_own_broker_loses_and_doubles_nothing(night):
    night = night("embedded")
    night.play_through(night.host.kill, night.host.start)


def test_killing_mosquitto_loses_and_doubles_nothing(night, mosquitto):
    night = night("mosquitto", mosquitto)
    night.play_through(night.broker.kill, night.broker.start)


def test_a_noisy_line_and_then_a_pulled_cable_lose_and_double_nothing(night):
    night = night("serial")
    for lead in night.leads:
        lead.noise = b"\xff@x/y \x00\r"

    def pull():
        for lead in night.leads:
            lead.pull()

    def put_back():
        for lead in night.leads:
            lead.noise = b""
            lead.plug_in()

    night.play_through(pull, put_back)
    assert "is back" in night.host.log.read_text()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit a process so.")
def test_a_full_disk_refuses_taps_holds_sensors_back_and_loses_nothing(night):
    night = night("embedded")

    def allow_files_up_to(size):
        limits = (size, resource.RLIM_INFINITY)
        resource.prlimit(night.host.process.pid, resource.RLIMIT_FSIZE, limits)

    def fill():
        allow_files_up_to(4096)  # room for the host's complaint, and for no page of the database
        status, refusal = night.host.call("POST", "/tables/1/stop")
        assert (status >= 500, refusal["code"]) == (True, "storage")

    night.play_through(fill, lambda: allow_files_up_to(resource.RLIM_INFINITY))
