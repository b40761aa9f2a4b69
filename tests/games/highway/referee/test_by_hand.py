"""Players enter, correct and undo roads while the rig is watching, or while it is not."""

import math

import pytest

from tests.games.highway.referee.scene import (
    BLUE,
    BLUE_1,
    BLUE_2,
    BLUE_3,
    PINK,
    PINK_1,
    PINK_2,
    Scene,
    crossed,
)

TAPPED_BLUE_2, TAPPED_PINK_2 = (72, 9), (-44, 41)
BOTH = [(BLUE, 0, 2, 0), (PINK, 1, 2, 1)]
THEN_BLUE = [*BOTH, (BLUE, 2, 1, 0)]


def is_calm(scene):
    scene.wait(10)
    return not (scene.notes or scene.report["broken_rule"] or scene.report["building"])


@pytest.mark.parametrize("discs_first", [0, 1, 2])
def test_a_road_entered_before_it_is_finished_is_not_counted_again(discs_first):
    scene = Scene()
    for _ in range(discs_first):
        scene.discs(BLUE_2)
    scene.enter(0, TAPPED_BLUE_2, 2)
    for _ in range(2 - discs_first):
        scene.discs(BLUE_2)
    scene.stick(BLUE_1, BLUE_2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    assert scene.roads == BOTH
    assert is_calm(scene)


def test_steps_that_arrive_late_belong_to_the_roads_entered_meanwhile():
    scene = Scene()
    scene.enter(0, TAPPED_BLUE_2, 2)
    scene.enter(1, TAPPED_PINK_2, 2)
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    assert scene.roads == BOTH
    scene.road(BLUE_2, BLUE_3, 1)
    assert scene.roads == THEN_BLUE
    assert is_calm(scene)


def test_one_road_built_during_a_gap_is_read_from_the_levels_on_either_side():
    scene = Scene()
    scene.weigh(*scene.loads(BLUE_1, BLUE_2, 2), after="gap")
    assert scene.roads == BOTH[:1]


@pytest.mark.parametrize("entered_during_the_gap", [True, False])
def test_several_roads_built_during_a_gap_are_entered_and_following_goes_on(entered_during_the_gap):
    scene = Scene()
    lump = (*scene.loads(BLUE_1, BLUE_2, 2), *scene.loads(PINK_1, PINK_2, 2, cars=1))
    if not entered_during_the_gap:
        scene.weigh(*lump, after="gap")
        scene.wait(10)
        assert (scene.roads, scene.notes) == ([], ["unexplained_weight"])
    scene.enter(0, TAPPED_BLUE_2, 2)
    scene.enter(1, TAPPED_PINK_2, 2)
    if entered_during_the_gap:
        scene.weigh(*lump, after="gap")
    scene.road(BLUE_2, BLUE_3, 1)
    assert scene.roads == THEN_BLUE
    assert is_calm(scene)


def test_a_column_built_during_a_gap_is_found_by_the_stick_that_lands_on_it():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.enter(1, TAPPED_PINK_2, 2)
    scene.weigh(*scene.loads(PINK_1, PINK_2, 2, cars=1), (scene.disc_g, BLUE_3), after="gap")
    scene.stick(BLUE_2, BLUE_3)
    assert scene.roads == THEN_BLUE
    assert math.dist(scene.city.roads[-1].to_mm, BLUE_3) < 10


def test_entering_a_missed_road_lets_the_one_that_seemed_out_of_turn_stand():
    scene = crossed()
    scene.road(PINK_2, (-39, 195), 1)
    scene.enter(2, BLUE_3, 1)
    scene.wait(0.1)
    assert scene.roads == [*THEN_BLUE, (PINK, 3, 1, 0)]
    assert is_calm(scene)


def test_a_correction_outlasts_what_the_rig_feels_afterwards():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.play({"type": "correct", "road": 2, "junction": True})
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.stick(BLUE_1, BLUE_2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    assert scene.roads == BOTH
    assert scene.city.roads[2].junction


def test_cars_are_still_counted_after_one_is_given_its_shape():
    scene = Scene(variant="missions")
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2)
    scene.play({"type": "car-type", "road": 3, "car": 0, "car_type": 4})
    scene.wait(7)
    assert scene.notes == ["cars_missing"]
    scene.car(PINK_1, PINK_2)
    assert is_calm(scene)
    assert scene.city.roads[3].cars[0].type == 4


def test_an_undone_road_stays_undone_and_can_be_entered_another_way():
    scene = crossed()
    scene.undo()
    scene.wait(30)
    assert scene.roads == BOTH[:1]
    scene.enter(1, TAPPED_PINK_2, 2, junction=True)
    scene.road(BLUE_2, BLUE_3, 1)
    assert scene.roads == THEN_BLUE
    assert is_calm(scene)


def test_an_undone_road_can_be_cleared_away_and_built_elsewhere():
    scene = Scene()
    scene.road(BLUE_1, (-75, 150), 2)
    scene.undo()
    scene.stick(BLUE_1, (-75, 150), -1)
    scene.discs((-75, 150), -2)
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    assert scene.roads == BOTH
    assert is_calm(scene)


def test_an_undone_road_counts_again_when_its_stick_is_laid_again():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.undo()
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.stick(BLUE_1, BLUE_2)
    assert scene.roads == BOTH[:1]
