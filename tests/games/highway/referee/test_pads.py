import math

from tests.games.highway.referee.scene import (
    BLUE,
    BLUE_1,
    BLUE_2,
    ENTRANCES,
    PINK,
    PINK_1,
    PINK_2,
    Scene,
)
from trestle.sdk import Observation
from trestle.sensing.rig_file import pad_rig


class Pads(Scene):
    """Blue's entrance stands on pad 1 and Pink's on pad 2."""

    def __init__(self, aimed=True):
        super().__init__(rig=pad_rig(["node"]), entrances=False)
        for pad, (foot, column) in enumerate(ENTRANCES[:2], 1):
            self.load({pad: self.disc_g})
            self.answer(column)
            self.load({pad: self.stick_g / 2})
            self.load({pad: self.car_g / 2})
            if aimed:
                self.answer(foot)

    def load(self, grams_by_pad, after=None, pause_s=2.0):
        self.wait(pause_s)
        for pad, g in grams_by_pad.items():
            kind = "added" if g > 0 else "removed"
            at_s, name = self.now_s - 1, f"pad {pad}"
            self.observe(
                Observation(kind, at_s, self.now_s, name, change_g=g, sd_g=0.02, after=after)
            )
        self.wait(1)

    def answer(self, at):
        self.command(self.report["question"]["tap"] | {"at_mm": at})
        self.wait(1)

    def span(self, start_pad, pad, at, height):
        self.load({pad: height * self.disc_g})
        self.answer(at)
        self.load({start_pad: self.stick_g / 2, pad: self.stick_g / 2})


def test_pads_give_heights_roads_and_cars_once_they_are_on_the_map():
    scene = Pads()
    scene.span(1, 3, BLUE_2, 2)
    scene.span(2, 4, PINK_2, 2)
    scene.load({2: 0.25, 4: 0.15})
    scene.wait(10)
    assert (scene.roads, scene.notes) == ([(BLUE, 0, 2, 0), (PINK, 1, 2, 1)], [])
    pads = [(pad["at_mm"], pad["discs"]) for pad in scene.report["pads"]]
    assert pads == [([*BLUE_1], 1), ([*PINK_1], 1), ([*BLUE_2], 2), ([*PINK_2], 2), (None, 0)]


def test_a_road_waits_for_its_pad_to_be_placed():
    scene = Pads()
    scene.load({3: 2 * scene.disc_g})
    scene.load({1: scene.stick_g / 2, 3: scene.stick_g / 2})
    assert (scene.roads, scene.report["pads"][2]["discs"]) == ([], 2)
    scene.answer(BLUE_2)
    assert scene.roads == [(BLUE, 0, 2, 0)]


def test_a_pad_that_is_emptied_again_asks_nothing():
    scene = Pads()
    scene.load({3: scene.disc_g})
    scene.load({3: -scene.disc_g})
    assert scene.report["question"] is None


def test_a_tap_gives_a_ramp_its_direction():
    scene = Pads(aimed=False)
    assert "{0}’s entrance" in scene.report["question"]["text"]
    scene.answer((-75, 40))
    assert math.dist(scene.city.roads[0].from_mm, (-75, 150)) < 1
    assert "{1}’s entrance" in scene.report["question"]["text"]


def test_moving_a_pad_on_the_map_moves_its_column():
    scene = Pads()
    scene.span(1, 3, BLUE_2, 2)
    scene.command(scene.report["pads"][2]["tap"] | {"at_mm": (70, 30)})
    scene.wait(1)
    assert [road.to_mm for road in scene.city.roads[2:]] == [(70, 30)]


def test_entering_a_road_by_hand_places_its_pad():
    scene = Pads()
    scene.load({3: 2 * scene.disc_g})
    scene.enter(0, BLUE_2, 2)
    scene.load({1: scene.stick_g / 2, 3: scene.stick_g / 2})
    assert (scene.roads, scene.report["pads"][2]["at_mm"]) == ([(BLUE, 0, 2, 0)], [*BLUE_2])


def test_the_pads_that_lost_weight_say_which_stick_fell():
    scene = Pads()
    scene.span(1, 3, BLUE_2, 2)
    scene.alarm(None, scene.stick_g / 2, surface="pad 1")
    assert scene.report["alarm"]["at_mm"] == [*BLUE_1]
    scene.load({1: -scene.stick_g / 2, 3: -scene.stick_g / 2}, after="fall", pause_s=1)
    assert [piece["id"] for piece in scene.report["alarm"]["pieces"] if piece["fell"]] == ["road-2"]
