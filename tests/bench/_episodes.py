"""Seven-second episodes for scoring the detector: the recorded ones, and fresh simulated ones."""

import json
from dataclasses import dataclass

import numpy as np

from trestle.sensing.recording import Samples, read_recording
from trestle.sim.plate import VirtualPlate
from trestle.sim.plate.forces import log_uniform
from trestle.sim.plate.playback import merge

ACTION_S = 3.0
LENGTH_S = 7.0
CITY_G = 600
CORRUPT_SHARE = 0.002


@dataclass(frozen=True)
class Episode:
    label: str
    samples: Samples
    fall_at_s: float | None


def recorded(data_dir):
    folder = data_dir / "plate" / "episodes"
    for line in (folder / "truth.jsonl").read_text().splitlines():
        truth = json.loads(line)
        samples = merge(read_recording(folder / truth["file"]))
        yield Episode(truth["label"], samples, truth.get("fall_at_s"))


def simulated(rig, seed, each, labels=None, **conditions):
    """`each` episodes of every label, each on a plate of its own."""
    for number, (label, act) in enumerate(SCENES.items()):
        for repeat in range(each if labels is None or label in labels else 0):
            random = np.random.default_rng([seed, number, repeat])
            plate = VirtualPlate(
                rig, int(random.integers(2**32)), corrupt_share=CORRUPT_SHARE, **conditions
            )
            act(Scene(plate, random))
            yield Episode(label, plate.samples(LENGTH_S), min(plate.falls_s, default=None))


class Scene:
    """A road somewhere on the plate, and the things that can happen to it."""

    def __init__(self, plate, random):
        self.plate, self.random = plate, random
        self.pieces = pieces = plate.rig.pieces
        self.disc_g = pieces.disc.mass_g * random.normal(1, 0.06)
        self.stick_g = pieces.stick.mass_g * random.normal(1, 0.08)
        self.car_g = pieces.car.mass_g * random.normal(1, 0.08)
        self.height_mm = pieces.disc.height_mm * int(random.integers(1, 7))
        self.start_mm = tuple(random.uniform(-160, 160, 2))
        self.end_mm = self.near(self.start_mm, 0.87 * pieces.stick.length_mm)
        self.middle_mm = tuple(np.mean([self.start_mm, self.end_mm], axis=0))

    def near(self, at_mm, distance_mm):
        angle = self.random.uniform(0, 2 * np.pi)
        return at_mm[0] + distance_mm * np.cos(angle), at_mm[1] + distance_mm * np.sin(angle)

    def drop(self, at_s, mass_g, from_mm, height_mm):
        to_mm = self.near(from_mm, self.random.uniform(10, 30))
        self.plate.fall(at_s, mass_g, from_mm, to_mm, height_mm)

    def fall_car(self, at_s=ACTION_S):
        self.drop(at_s, self.car_g, self.middle_mm, self.height_mm + self.pieces.stick.height_mm)

    def fall_road(self, at_s=ACTION_S):
        self.drop(at_s, self.stick_g, self.middle_mm, self.height_mm)
        if self.random.random() < 0.5:
            self.fall_car(at_s + self.random.uniform(0, 0.03))
        discs = round(self.height_mm / self.pieces.disc.height_mm)
        for below in range(1, discs if self.random.random() < 0.4 else 0):
            height_mm = below * self.pieces.disc.height_mm
            self.drop(at_s + self.random.uniform(0, 0.08), self.disc_g, self.end_mm, height_mm)

    def while_placing(self, fall):
        start_mm = self.near(self.middle_mm, 60)
        end_s = self.plate.lay(ACTION_S, self.stick_g, start_mm, self.near(start_mm, 130))
        fall(self.random.uniform(ACTION_S + 0.05, end_s + 0.2))

    def in_a_bump(self):
        self.plate.bump(ACTION_S)
        self.fall_road(ACTION_S + self.random.uniform(0.02, 0.2))

    def under_a_city(self, shake):
        self.plate.put_down(0, self.random.uniform(0, CITY_G), press_g=0)
        shake(ACTION_S)

    def touch(self):
        force_g = log_uniform(self.random, 0.5, 20)
        self.plate.press(ACTION_S, force_g, self.start_mm, self.random.uniform(0.2, 0.8))

    def nudge(self):
        to_mm = self.near(self.start_mm, self.random.uniform(2, 10))
        self.plate.slide(ACTION_S, 3 * self.disc_g, self.start_mm, to_mm)

    def reseat(self):
        lifted_s = self.plate.lift(ACTION_S, self.stick_g, self.middle_mm)
        self.plate.put_down(lifted_s + self.random.uniform(0.3, 1.2), self.stick_g, self.middle_mm)


SCENES = {
    "fall_road": Scene.fall_road,
    "fall_car": Scene.fall_car,
    "fall_road_while_placing": lambda s: s.while_placing(s.fall_road),
    "fall_car_while_placing": lambda s: s.while_placing(s.fall_car),
    "fall_in_a_bump": Scene.in_a_bump,
    "fall_off_the_plate": lambda s: s.plate.fall(ACTION_S, s.stick_g, s.end_mm, None, s.height_mm),
    "place_disc": lambda s: s.plate.put_down(ACTION_S, s.disc_g, s.start_mm),
    "place_column": lambda s: s.plate.put_down(ACTION_S, 5 * s.disc_g, s.start_mm),
    "place_stick": lambda s: s.plate.lay(ACTION_S, s.stick_g, s.start_mm, s.end_mm),
    "place_car": lambda s: s.plate.put_down(ACTION_S, s.car_g, s.middle_mm),
    "touch": Scene.touch,
    "nudge": Scene.nudge,
    "reseat": Scene.reseat,
    "bump": lambda s: s.under_a_city(s.plate.bump),
    "footsteps": lambda s: s.under_a_city(s.plate.footsteps),
}
