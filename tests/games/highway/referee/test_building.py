import math

import pytest
from msgspec.structs import replace

from tests.bench._following import equal_mass_rig
from tests.games.highway.referee.scene import (
    BLUE,
    BLUE_1,
    BLUE_2,
    BLUE_3,
    ENTRANCES,
    PINK,
    PINK_1,
    PINK_2,
    Scene,
    crossed,
    middle,
)
from trestle.games.highway.rules import explain
from trestle.sensing.rig_file import default_rig


def near(at, expected, within_mm=4):
    return math.dist(at, expected) < within_mm


def test_entrances_are_read_with_their_ramps():
    city = Scene(3).city
    assert [road.player for road in city.roads] == [0, 1, 2]
    for road, (foot, column) in zip(city.roads, ENTRANCES, strict=True):
        assert near(road.from_mm, foot, 6)
        assert near(road.to_mm, column)


def test_an_entrance_built_all_at_once_is_aimed_by_the_road_that_leaves_it():
    scene, foot = Scene(entrances=False), (-181, 106)
    scene.weigh(*scene.loads(foot, BLUE_1, 1))
    assert scene.report["question"] is None
    scene.road(*ENTRANCES[1], 1, cars=1)
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    assert near(scene.city.roads[0].from_mm, foot, 20)
    assert (len(scene.roads), scene.report["question"]) == (2, None)


def test_a_column_is_a_ghost_until_its_stick_makes_it_a_road():
    scene = Scene()
    scene.discs(BLUE_2)
    scene.discs(BLUE_2)
    ghost = scene.report["building"]
    assert (ghost["player"], ghost["discs"], scene.roads) == (BLUE, 2, [])
    scene.stick(BLUE_1, BLUE_2)
    assert scene.roads == [(BLUE, 0, 2, 0)]
    assert (scene.report["building"], scene.report["provisional"]) == (None, 2)


def test_a_crossing_earns_its_car_and_says_why():
    scene = crossed()
    assert scene.roads == [(BLUE, 0, 2, 0), (PINK, 1, 2, 1)]
    assert explain(scene.city, scene.city.roads[3]) == ("first over {0}’s second road",)
    assert scene.notes == []


def test_a_column_may_be_slid_before_or_after_its_stick():
    scene = Scene()
    scene.discs((60, 45), 2)
    scene.slide(2 * scene.disc_g, (60, 45), (72, 22))
    scene.stick(BLUE_1, (72, 22))
    scene.slide(2 * scene.disc_g + scene.stick_g / 2, (72, 22), BLUE_2)
    assert scene.roads == [(BLUE, 0, 2, 0)]
    assert near(scene.city.roads[2].to_mm, BLUE_2)


def test_a_stick_lifted_and_put_back_leaves_the_road_standing_throughout():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.stick(BLUE_1, BLUE_2, -1)
    assert scene.roads == [(BLUE, 0, 2, 0)]
    scene.stick(BLUE_1, BLUE_2)
    scene.wait(60)
    assert scene.roads == [(BLUE, 0, 2, 0)]


def test_a_player_takes_a_whole_road_down_and_builds_another():
    scene, elsewhere = Scene(), (-75, 150)
    scene.road(BLUE_1, BLUE_2, 2)
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.wait(10)
    assert scene.roads == []
    scene.discs(BLUE_2, -2)
    scene.road(BLUE_1, elsewhere, 4)
    assert scene.roads == [(BLUE, 0, 4, 0)]
    assert scene.city.roads[2].junction
    assert near(scene.city.roads[2].to_mm, elsewhere)


def test_actions_too_quick_to_tell_apart_are_split_by_weight():
    scene = Scene()
    scene.discs(BLUE_2, 3)
    scene.weigh((-scene.disc_g, BLUE_2), (scene.stick_g, middle(BLUE_1, BLUE_2)))
    scene.weigh(*scene.loads(PINK_1, PINK_2, 2, cars=1))
    scene.wait(10)
    assert scene.roads == [(BLUE, 0, 2, 0), (PINK, 1, 2, 1)]
    assert scene.notes == []


def test_a_stick_with_no_new_column_is_an_exit():
    scene = crossed()
    scene.road(BLUE_2, BLUE_3, 1)
    scene.road(PINK_2, (-39, 195), 1)
    scene.road(BLUE_3, (181, -256), 0, cars=1)
    assert scene.roads[-1] == (BLUE, 4, 0, 1)


def test_a_second_stick_from_a_column_shows_that_its_top_was_yellow():
    scene = crossed()
    scene.road(BLUE_2, BLUE_3, 1)
    scene.road(PINK_2, (-39, 195), 1)
    assert not scene.city.roads[2].junction
    scene.road(BLUE_2, (181, 106), 3)
    assert scene.roads[-1] == (BLUE, 2, 3, 0)
    assert scene.city.roads[2].junction


def test_a_building_is_mapped_and_follows_when_it_is_moved():
    scene = Scene()
    scene.weigh((40, (-150, 150)))
    scene.weigh((-40, (-150, 150)))
    scene.weigh((40, (150, 150)))
    scene.road(BLUE_1, BLUE_2, 2)
    assert [thing.at_mm for thing in scene.city.objects] == [(150, 150)]
    assert scene.roads == [(BLUE, 0, 2, 0)]


def test_a_building_on_its_tile_is_not_taken_for_a_tall_column():
    scene, at = Scene(variant="missions"), (-75, 150)
    scene.weigh((5 * scene.disc_g, at))
    scene.weigh((15 * scene.disc_g, at))
    scene.press(scene.report["question"]["answers"], "A development area")
    scene.press(scene.report["question"]["answers"], "A building")
    scene.road(BLUE_1, BLUE_2, 2)
    assert (scene.roads, scene.report["question"]) == ([(BLUE, 0, 2, 0)], None)


def test_in_a_mission_game_the_players_say_what_an_object_is():
    scene = Scene(variant="missions")
    scene.weigh((12, (-150, 150)))
    scene.press(scene.report["question"]["answers"], "The airport")
    assert [thing.kind for thing in scene.city.objects] == ["airport"]
    scene.play({"type": "object", "kind": "tower", "at_mm": [155, 145]})
    scene.weigh((50, (150, 150)))
    assert (len(scene.city.objects), scene.report["question"]) == (2, None)


def test_tweezers_left_on_the_plate_are_noticed_and_are_no_move():
    scene = crossed()
    scene.weigh((11.3, (-250, 250)))
    scene.road(BLUE_2, BLUE_3, 1)
    scene.wait(10)
    assert scene.notes == ["unexplained_weight"]
    scene.weigh((-11.3, (-250, 250)))
    scene.wait(10)
    assert (scene.notes, len(scene.roads)) == ([], 3)


def test_an_old_stick_lifted_and_put_back_is_not_a_new_road():
    scene = crossed()
    scene.road(BLUE_2, BLUE_3, 1)
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.stick(BLUE_1, BLUE_2)
    scene.wait(10)
    assert (len(scene.roads), scene.report["broken_rule"], scene.notes) == (3, None, [])


@pytest.mark.parametrize(("disc_g", "stick_g", "car_g"), [(2.6, 1.8, 0.7), (1.1, 3.4, 0.3)])
def test_a_set_that_was_never_weighed_is_learnt_from_the_entrances(disc_g, stick_g, car_g):
    usual = default_rig().pieces
    pieces = replace(
        usual,
        disc=replace(usual.disc, mass_g=disc_g),
        stick=replace(usual.stick, mass_g=stick_g),
        car=replace(usual.car, mass_g=car_g),
    )
    scene = Scene(pieces=pieces)
    scene.road(BLUE_1, BLUE_2, 5)
    scene.road(PINK_1, PINK_2, 2, cars=1)
    scene.wait(10)
    assert (scene.roads, scene.notes) == ([(BLUE, 0, 5, 0), (PINK, 1, 2, 1)], [])


def test_place_tells_a_stick_from_a_disc_of_the_same_weight():
    scene = Scene(rig=equal_mass_rig(), entrances=False)
    scene.road((-180, 0), (-60, 0), 1, cars=1)
    scene.road((180, 0), (60, 0), 1, cars=1)
    assert scene.city.sizes.stick_mm == 120
    scene.discs((-60, 120))
    scene.discs((-60, 120))
    scene.stick((-60, 0), (-60, 120))
    scene.stick((60, 0), (60, -120))
    scene.car((60, 0), (60, -120))
    scene.wait(20)
    assert scene.roads == [(BLUE, 0, 2, 0), (PINK, 1, 0, 1)]


def test_the_last_road_waits_for_its_car_and_packing_up_scores_nothing():
    scene, foot = Scene(), (-75, 150)
    scene.road(BLUE_1, BLUE_2, 2)
    scene.stick(PINK_1, (-150, -100))
    scene.car(PINK_1, (-150, -100))
    scene.wait(3)
    scene.road(BLUE_2, BLUE_3, 1)
    assert not scene.city.finished
    assert scene.notes == ["last_road"]
    scene.wait(3)
    assert scene.city.finished
    final = scene.city
    scene.alarm(BLUE_2, 4.0)
    scene.stick(BLUE_2, BLUE_3, -1)
    scene.road(BLUE_1, foot, 2)
    assert scene.city is final
