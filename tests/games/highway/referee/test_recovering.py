"""Hands that are not careful, and finding the way back after a road was misread or missed."""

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
    middle,
)

pytestmark = pytest.mark.slow

PINK_3, BLUE_4, PINK_4 = (-39, 195), (181, -256), (-189, 195)
BOTH = [(BLUE, 0, 2, 0), (PINK, 1, 2, 1)]
FOUR_MORE = [(BLUE, 2, 1, 0), (PINK, 3, 1, 0), (BLUE, 4, 2, 0), (PINK, 5, 2, 0)]


def test_a_stick_set_down_one_end_at_a_time_is_one_stick():
    scene = Scene()
    scene.discs(BLUE_2, 2)
    scene.weigh((scene.stick_g / 2, BLUE_1), rested_s=0.4)
    scene.weigh((scene.stick_g / 2, BLUE_2), pause_s=0.5)
    assert scene.roads == BOTH[:1]


def test_a_finger_that_steadies_a_column_is_not_two_more_discs():
    scene = crossed()
    scene.discs(BLUE_3)
    scene.weigh((2 * scene.disc_g, BLUE_3), rested_s=0.6)
    scene.stick(BLUE_2, BLUE_3)
    scene.weigh((-2 * scene.disc_g, BLUE_3))
    assert scene.roads[2:] == FOUR_MORE[:1]


@pytest.mark.parametrize(("tremor", "discs"), [(1.0, 3), (3.5, 2)])
def test_a_weight_on_a_column_is_a_disc_only_if_it_does_not_tremble(tremor, discs):
    scene = Scene()
    scene.discs(BLUE_2, 2)
    scene.weigh((scene.disc_g, BLUE_2), rested_s=0.6, tremor=tremor)
    assert scene.report["building"]["discs"] == discs


def test_a_disc_that_a_gust_puts_beside_its_column_is_on_it():
    scene = Scene()
    scene.discs(BLUE_2, 2)
    scene.discs((BLUE_2[0], BLUE_2[1] + 20))
    assert scene.report["building"]["discs"] == 3


def test_a_stick_laid_flat_as_a_ruler_is_never_shown_as_an_exit():
    scene = Scene()
    scene.stick(BLUE_1, BLUE_2)
    assert scene.roads == []
    scene.discs(BLUE_2, 2)
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.stick(BLUE_1, BLUE_2)
    assert scene.roads == BOTH[:1]


def test_a_car_that_goes_down_with_the_next_players_disc_still_counts():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2)
    scene.weigh((scene.car_g, middle(PINK_1, PINK_2)), (scene.disc_g, BLUE_3))
    scene.stick(BLUE_2, BLUE_3)
    scene.wait(10)
    assert (scene.roads, scene.notes) == ([*BOTH, FOUR_MORE[0]], [])


def with_a_road_lost_under_a_phone():
    """Blue's third road goes down in the same blur as a phone, and play goes on."""
    scene = crossed()
    scene.weigh(*scene.loads(BLUE_2, BLUE_3, 1), (180, (-250, -250)), lasted_s=6)
    scene.road(PINK_2, PINK_3, 1)
    scene.road(BLUE_3, BLUE_4, 2)
    return scene


def test_an_unreadable_road_costs_one_question_and_not_the_rest_of_the_game():
    scene = with_a_road_lost_under_a_phone()
    question = scene.report["question"]
    assert question["tap"] == {"type": "place_column", "road": 4}
    assert math.dist(question["at_mm"], BLUE_3) < 15
    assert scene.city.roads[4].to_height == 3  # one disc or three: the roads either side allow both
    scene.press(question["answers"], "1 disc high")
    scene.road(PINK_3, PINK_4, 2)
    assert (scene.roads, scene.report["question"]) == (BOTH + FOUR_MORE, None)


def test_a_tap_on_the_map_moves_the_column_of_a_guessed_road():
    scene = with_a_road_lost_under_a_phone()
    scene.command(scene.report["question"]["tap"] | {"at_mm": (185, -100)})
    scene.road(PINK_3, PINK_4, 2)
    assert scene.city.roads[4].to_mm == (185, -100)
    assert (scene.roads[3:], scene.report["question"]) == (FOUR_MORE[1:], None)


def test_a_road_that_left_no_trace_at_all_is_put_in_when_its_owner_builds_on():
    scene = crossed()
    scene.road(PINK_2, PINK_3, 1)
    scene.road(BLUE_3, BLUE_4, 2)
    scene.road(PINK_3, PINK_4, 2)
    assert [(player, start) for player, start, *_ in scene.roads[2:]] == [r[:2] for r in FOUR_MORE]


def miscounted():
    """A disc of Blue's third column goes unfelt, so it seems a junction of the same height."""
    scene = crossed()
    scene.road(BLUE_2, BLUE_3, 2)
    assert scene.city.roads[4].junction
    return scene


def test_a_miscounted_column_is_put_right_by_the_road_that_leaves_it():
    scene = miscounted()
    scene.road(PINK_2, PINK_3, 1)
    scene.road(BLUE_3, BLUE_4, 4)
    assert [road.to_height for road in scene.city.roads[4:]] == [3, 1, 4]


def test_what_the_players_have_confirmed_is_not_put_right_behind_their_backs():
    scene = miscounted()
    scene.play({"type": "correct", "road": 4, "height": 2, "junction": True})
    confirmed = scene.city.roads
    scene.road(PINK_2, PINK_3, 1)
    scene.road(BLUE_3, BLUE_4, 4)
    scene.wait(10)
    assert scene.city.roads[:5] == confirmed
    assert len(scene.roads) == 5
