"""An owner with a new rig, a stack of coins and a box of pieces."""

import re
from math import dist

import numpy as np

from tests.support.live_room import ENTRANCES
from trestle.play.access import OWNER
from trestle.sensing.detector import Detector
from trestle.sensing.rig_file import default_rig
from trestle.sim.plate import VirtualPlate

CALIBRATION = "/api/v1/tables/1/calibration"
COINS_G = 22.5
PIECES_G = {"discs": 2.1, "sticks": 3.2, "cars": 0.7}  # none is the default
OFF_THE_MARKS_MM = [(-240, 110), (130, 230), (90, -60), (-110, -235), (235, -150)]


def owners_client(evening):
    client = evening.app().test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {evening.venue.owner_token}"
    return client


def play_highway(evening, names=("Ann", "Bo"), **room):
    """A game on a calibrated plate, with its entrances entered by hand."""
    plate = evening.add_plate(**room)
    evening.start("tokyo-highway", names)
    for move in ENTRANCES:
        evening.table.play(OWNER, move)
    return plate


def drop_a_stick(evening, plate):
    """Returns when it fell, a second and a half later."""
    plate.fall(evening.now_s + 2, 3, (0, 0), (30, 0), 27)
    evening.advance(3.5)
    return plate.falls_s[-1]


def errors_on_new_places(plate, rig, mass_g=50):
    """How far out `rig` is, in millimetres and grams, for loads that it was not fitted to."""
    detector = Detector(rig)
    start_s = plate.now_s + 4
    for index, at_mm in enumerate(OFF_THE_MARKS_MM):
        plate.put_down(start_s + 4 * index, mass_g, at_mm)
    found = [seen for seen in detector.feed(*plate.samples(start_s + 21)) if seen.kind == "added"]
    pairs = list(zip(found, OFF_THE_MARKS_MM, strict=True))
    return max(dist(s.at_mm, at) for s, at in pairs), max(abs(s.mass_g - mass_g) for s in found)


class ReferenceLoad:
    """The plate's samples, with what lies on the reference cell added to them."""

    def __init__(self, plate):
        self.counts = 0
        self.share_of_cell_0 = 0  # a plate that rests on the reference's holder passes load on
        self._zero = None
        self._plate = plate

    def samples(self, until_s):
        time_s, cell, counts = self._plate.samples(until_s)
        added = self.counts
        if self.share_of_cell_0 and (cell == 0).any():
            level = counts[cell == 0][-1]
            self._zero = self._zero or level
            added += round(self.share_of_cell_0 * (level - self._zero))
        return time_s, cell, counts + added * (cell == 4)


def plug_in(evening, rig=None, channels=5, **physics):
    """Adopted nodes on a rig that the host knows nothing of."""
    rig = rig or default_rig()
    plate = VirtualPlate(rig, **{"seed": 1, **physics})
    plate.samples(evening.now_s)
    plate.reference = ReferenceLoad(plate)
    sources = {name: plate.wired_to(name) if name else plate.reference for name in rig.nodes}
    for name in sorted(sources, key=str):
        evening.add_node(name or "plate-1", cells=sources[name], channels=channels)
    evening.advance(3)
    return plate


def obey(plate, line):
    """Do what a line of doctor's asks for."""
    soon_s = plate.now_s + 1
    if corner := re.search(r"on the (north|south)-(east|west) corner", line):
        at_mm = 240 if corner[2] == "east" else -240, 240 if corner[1] == "north" else -240
        plate.press(soon_s, 30, at_mm, 1.2)
    elif pad := re.search(r"on (pad \d+)", line):
        plate.press(soon_s, 30, duration_s=1.2, surface=pad[1])
    elif "Flick" in line:
        for flick in range(3):
            plate.tap(soon_s + 2 + 3 * flick)


class Hands:
    """Does at the table what a calibration's next step asks for."""

    def __init__(self, evening, plate, aim_mm=0.5):
        self.misplaced = {}  # where the coins go instead, the first time, by step
        self._evening = evening
        self._plate = plate
        self._aim_mm = aim_mm
        self._random = np.random.default_rng(0)
        self._load = None

    def clear(self):
        self._plate.reference.counts = 0
        if self._load:
            self._until(self._plate.lift(self._soon_s, *self._load[:2], surface=self._load[2]))
            self._load = None

    def put(self, mass_g, at_mm=(0, 0), surface=None):
        self.clear()
        self._load = mass_g, at_mm, surface
        self._until(self._plate.put_down(self._soon_s, mass_g, at_mm, surface=surface))

    def prepare(self, progress):
        step = next((step for step in progress["steps"] if step["id"] == progress["next"]), None)
        if step is None:
            self.clear()
        elif step["kind"] == "reference":
            self._plate.reference.counts = round(1800 * COINS_G)
        elif step["kind"] == "pieces":
            self.put(10 * PIECES_G[step["id"]], (40, -30), step["surface"])
        else:
            aimed_mm = tuple(step["at_mm"] + self._random.normal(0, self._aim_mm, 2))
            self.put(COINS_G, self.misplaced.pop(step["id"], aimed_mm), step["surface"])
        self._evening.advance(2)

    def work_through(self, owner, until=None):
        progress = owner.get(CALIBRATION).json
        while progress["next"] not in (None, until):
            self.prepare(progress)
            answer = owner.post(f"{CALIBRATION}/read", json={"step": progress["next"]})
            assert answer.status_code == 200, (progress["next"], answer.json)
            progress = answer.json
        return progress

    @property
    def _soon_s(self):
        return self._plate.now_s + 0.1

    def _until(self, end_s):
        self._evening.advance_until(lambda: self._evening.now_s >= end_s)


def act_out(evening, plate, trial):
    """Do what a trial of the guided tuning asks, from now until it has been taken."""
    at_s = evening.now_s + 3
    if trial["falls"]:
        plate.fall(at_s, 0.7 if "car" in trial["id"] else 2.5, (0, 0), (15, 0), 27)
    elif trial["id"] == "knock":
        plate.bump(at_s, 0.3)
    elif trial["id"] != "quiet":
        plate.put_down(at_s, 3.5, (100, -50))
    evening.advance(trial["duration_s"] + 2)
